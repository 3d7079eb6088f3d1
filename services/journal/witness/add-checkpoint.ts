import { sha256Hex } from "../../../verifier-js/crypto/sha256-hex.js";
import { EMPTY_ROOT, verifyConsistency } from "../../../verifier-js/journal/merkle.js";
import {
  cosignedMessage,
  COSIGNATURE,
  formatSignature,
  isSignedBy,
  type Note,
  type NoteKey,
  noteKeyId,
  type NoteSignature,
  SIGNATURE,
  signaturesBy,
} from "../../../verifier-js/journal/signed-note.js";
import { type AddCheckpoint, parseRequest, SIZE_TYPE } from "./protocol.js";
import type { WitnessFolder } from "./witness-folder.js";

export interface Witness {
  readonly folder: WitnessFolder;
  /** The keys of the logs that it serves. A key's name is its log's origin. */
  readonly logs: readonly NoteKey[];
  readonly clock: () => Date;
  /** Tells the witness's operator of a refused history or a fault. */
  readonly warn: (message: string) => void;
}

export interface Answer {
  readonly status: number;
  readonly body: string;
  readonly type?: string;
}

/** The add-checkpoint call of C2SP tlog-witness. Anyone may call it: the log's signature is the only credential. */
export async function addCheckpoint(witness: Witness, body: string): Promise<Answer> {
  const request = parseRequest(body);
  if (!request) return { status: 400, body: "The request is malformed.\n" };
  const { origin, size, note } = request.checkpoint;
  const keys = witness.logs.filter(({ name }) => name === origin);
  if (keys.length === 0) return { status: 404, body: "This witness does not know that log.\n" };
  // One line for each key, so that a request cannot buy many checks.
  const signatures = keys.flatMap((key) => {
    const lines = signaturesBy(note, key, SIGNATURE).slice(0, 1);
    return isSignedBy({ text: note.text, signatures: lines }, key) ? lines : [];
  });
  if (signatures.length === 0) return { status: 403, body: "No key that this witness trusts signed the checkpoint.\n" };
  if (request.old > size) return { status: 400, body: "The old size is above the checkpoint's.\n" };
  return witness.folder.locked(origin, () => advance(witness, request, { text: note.text, signatures }));
}

async function advance(witness: Witness, { old, proof, checkpoint }: AddCheckpoint, signed: Note): Promise<Answer> {
  const { origin, size, root } = checkpoint;
  const latest = await witness.folder.latest(sha256Hex(origin));
  const conflict = { status: 409, body: `${latest?.size ?? 0}\n`, type: SIZE_TYPE };
  if (old !== (latest?.size ?? 0)) return conflict;
  const unproven = { status: 422, body: "The checkpoint is not proven to extend the last one.\n" };
  if (!latest || old === 0) {
    if (proof.length > 0 || (size === 0 && root !== EMPTY_ROOT)) return unproven;
  } else if (!verifyConsistency(latest, checkpoint, proof)) {
    const path = await witness.folder.keepRefused(signed, latest.note);
    witness.warn(`Refused ${origin} at size ${size}: it is not proven to extend size ${old}. Both are in ${path}.`);
    return old === size && root !== latest.root ? conflict : unproven;
  }
  const cosignature = await cosign(witness, signed.text);
  // On disk before anyone sees the cosignature, so that a crash cannot make the witness forget what it said.
  await witness.folder.record(origin, { ...signed, signatures: [...signed.signatures, cosignature] });
  return { status: 200, body: formatSignature(cosignature) };
}

async function cosign({ folder: { key, signer }, clock }: Witness, text: string): Promise<NoteSignature> {
  const seconds = Math.floor(clock().getTime() / 1000);
  const time = Buffer.alloc(8);
  time.writeBigUInt64BE(BigInt(seconds));
  const signature = Buffer.concat([time, await signer.sign(cosignedMessage(text, seconds))]);
  return { name: key.name, keyId: noteKeyId(key, COSIGNATURE), signature };
}
