import { existsSync } from "node:fs";
import { mkdir, open, readdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { MAX_FILE_BYTES } from "../../../verifier-js/encoding/read-json-file.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { createPrivateFile } from "../keys/private-file.js";
import { generateSecretKey } from "../signers/secret-signer.js";
import { formatWallet, parseWallet, type Wallet } from "./wallet-file.js";

// Too short for a secret key, so an error never repeats one that was given by mistake.
const NAME = /^(?!0x)[a-z0-9][a-z0-9_-]{0,31}$/i;

/** A wallet is given by its name, or by a path, which has a slash or a dot. Named ones are apart from `keys/`. */
export function walletPath(home: string, wallet: string): string {
  if (/[/.]/.test(wallet)) return resolve(wallet);
  if (NAME.test(wallet)) return join(home, "wallets", `${wallet}.json`);
  throw new Refusal("WALLET_NAME_INVALID", "That is neither a wallet's name nor a path.", {
    hint: "A name has up to 32 letters, digits, - and _, and does not start with 0x. A path has a slash or a dot.",
  });
}

/** Makes a key. A file is never replaced: it may be the only way to someone's money. */
export async function createWallet(
  home: string,
  wallet: string,
  passphrase?: () => Promise<string>,
): Promise<{ address: string; path: string }> {
  const path = walletPath(home, wallet);
  const taken = new Refusal("WALLET_EXISTS", `${path} exists already.`, { hint: "Choose another name.", path });
  if (existsSync(path)) throw taken;
  const { address, content } = await formatWallet(generateSecretKey("secp256k1").secret, await passphrase?.());
  try {
    if (NAME.test(wallet)) await mkdir(join(home, "wallets"), { recursive: true, mode: 0o700 });
    await createPrivateFile(path, content);
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException;
    if (code === "EEXIST") throw taken;
    const hint = "Give a file in a folder that exists and that you can write to.";
    throw new Refusal("WALLET_UNWRITABLE", `Cannot write ${path} (${code}).`, { hint, path }, { cause });
  }
  return { address, path };
}

export async function readWallet(home: string, wallet: string): Promise<Wallet> {
  const path = walletPath(home, wallet);
  const { content, mode } = await readStart(path).catch((cause: NodeJS.ErrnoException) => {
    const hint = "`fixbond wallet list` shows your wallets, and `fixbond wallet create` makes one.";
    if (cause.code === "ENOENT") throw new Refusal("WALLET_NOT_FOUND", `There is no wallet ${path}.`, { hint, path });
    throw new Refusal("FILE_UNREADABLE", `Cannot read the wallet ${path} (${cause.code}).`, { hint, path }, { cause });
  });
  const found = parseWallet(content, path);
  if (found.encrypted || (mode & 0o077) === 0) return found;
  throw new Refusal("WALLET_EXPOSED", `Other users have access to ${path}, which has no passphrase.`, {
    hint: "Run `chmod 600` on it. If someone may have read it, move to a new wallet.",
    path,
  });
}

export async function walletNames(home: string): Promise<string[]> {
  const folder = join(home, "wallets");
  const files = existsSync(folder) ? await readdir(folder) : [];
  const names = files.filter((file) => file.endsWith(".json")).map((file) => file.slice(0, -".json".length));
  return names.filter((name) => NAME.test(name)).sort();
}

async function readStart(path: string): Promise<{ content: Buffer; mode: number }> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read({ buffer: Buffer.alloc(MAX_FILE_BYTES + 1) });
    return { content: buffer.subarray(0, bytesRead), mode: (await file.stat()).mode };
  } finally {
    await file.close();
  }
}
