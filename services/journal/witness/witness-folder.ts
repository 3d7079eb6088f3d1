import { existsSync } from "node:fs";
import { mkdir, open } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { HostError } from "../../../sandbox/host-error.js";
import { withLock } from "../../../sandbox/with-lock.js";
import { sha256Hex } from "../../../verifier-js/crypto/sha256-hex.js";
import { NOTE_NAME } from "../../../verifier-js/format/key-list.js";
import { parseCheckpoint, type SignedCheckpoint } from "../../../verifier-js/journal/checkpoint.js";
import { formatNote, type Note, type NoteKey } from "../../../verifier-js/journal/signed-note.js";
import { checkKeyFile, readKeyFile } from "../../signing/keys/key-file.js";
import { replacePrivateFile } from "../../signing/keys/private-file.js";
import { generateSecretKey, secretKeySchema, secretSigner } from "../../signing/signers/secret-signer.js";
import type { Signer } from "../../signing/signers/signer.js";
import { Refusal } from "../../verdict/diagnostic.js";

const keySchema = secretKeySchema.extend({ algorithm: z.literal("ed25519"), name: z.string().regex(NOTE_NAME) });

/** A witness's key and its memory, in the `witness` folder of a data folder. It needs no database and no root. */
export class WitnessFolder {
  private constructor(
    private readonly folder: string,
    readonly key: NoteKey,
    readonly signer: Signer,
  ) {}

  /** Makes the key, or opens the one that has this name already. A key is never replaced. */
  static async create(home: string, name: string): Promise<WitnessFolder> {
    if (!NOTE_NAME.test(name)) {
      const message = "A witness's name is 1 to 200 printable ASCII characters, with no space or +.";
      throw new Refusal("KEY_NAME_INVALID", message, { hint: "Use a URL without its scheme: example.org/witness." });
    }
    const folder = join(home, "witness");
    await mkdir(folder, { recursive: true, mode: 0o700 });
    const parent = await open(home);
    await parent.sync().finally(() => parent.close());
    await withLock(join(folder, "key.lock"), async () => {
      const path = join(folder, "witness.key");
      if (!existsSync(path)) await replacePrivateFile(path, { name, ...generateSecretKey() });
    });
    const witness = await WitnessFolder.open(home);
    if (witness.key.name === name) return witness;
    const hint = "Give another witness another FIXBOND_HOME.";
    throw new Refusal("WITNESS_EXISTS", `This data folder already holds the witness ${witness.key.name}.`, { hint });
  }

  static async open(home: string): Promise<WitnessFolder> {
    const folder = join(home, "witness");
    const path = join(folder, "witness.key");
    if (!existsSync(path)) {
      const hint = "Make one with `fixbond witness init NAME`.";
      throw new Refusal("WITNESS_MISSING", "This data folder holds no witness.", { hint });
    }
    const { name, ...secret } = await readKeyFile(path, (value) => keySchema.parse(value));
    const signer = secretSigner(secret);
    await checkKeyFile(path, signer.key, signer.key);
    return new WitnessFolder(folder, { name, publicKey: signer.key.publicKey }, signer);
  }

  /** Reading the last checkpoint and recording the next are one step, or a slow request could roll the record back. */
  locked<T>(origin: string, work: () => Promise<T>): Promise<T> {
    return withLock(join(this.folder, `log-${sha256Hex(origin)}.lock`), work);
  }

  /** The last checkpoint that was cosigned for the origin with this SHA-256. */
  async latest(originHash: string): Promise<SignedCheckpoint | undefined> {
    const path = join(this.folder, `log-${originHash}.json`);
    if (!existsSync(path)) return undefined;
    const text = await readKeyFile(path, (value) => z.object({ checkpoint: z.string() }).parse(value).checkpoint).catch(
      () => "",
    );
    const checkpoint = parseCheckpoint(text);
    if (checkpoint && sha256Hex(checkpoint.origin) === originHash) return checkpoint;
    // To start again from nothing would be to accept any fork.
    const hint = "Restore it. Without it this witness cannot vouch for that log, and needs a new key.";
    throw new HostError("WITNESS_STATE_DAMAGED", `The witness's record ${path} is damaged.`, hint);
  }

  record(origin: string, note: Note): Promise<void> {
    return replacePrivateFile(join(this.folder, `log-${sha256Hex(origin)}.json`), { checkpoint: formatNote(note) });
  }

  /** Keeps a checkpoint that the log signed and that did not fit, as it may prove a fork. Returns the file's path. */
  async keepRefused(refused: Note, cosigned: Note): Promise<string> {
    const path = join(this.folder, `refused-${sha256Hex(refused.text)}.json`);
    if (!existsSync(path))
      await replacePrivateFile(path, { refused: formatNote(refused), cosigned: formatNote(cosigned) });
    return path;
  }
}
