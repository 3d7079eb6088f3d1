import { formatPublicKey, keyId } from "../../../verifier-js/crypto/public-key.js";
import { addressOf } from "../../../verifier-js/crypto/secp256k1.js";
import { decodeText } from "../../../verifier-js/encoding/decode-text.js";
import { addHostKey, addWallet } from "../../signing/keys/add-host-key.js";
import { createRoot, installList } from "../../signing/keys/adopt-root.js";
import { changeList, type ListChange } from "../../signing/keys/change-list.js";
import { currentList } from "../../signing/keys/current-list.js";
import type { Role } from "../../signing/keys/key-rules.js";
import { decryptRoot, parseRootFile } from "../../signing/keys/root-file.js";
import type { Signer } from "../../signing/signers/signer.js";
import { openHome } from "../home.js";
import { printJson, printLines } from "../output.js";
import { readFileStart } from "../verify/read-file-start.js";
import { readRoot } from "../verify/read-public-key.js";
import { printList } from "./print-list.js";
import { externalKey, namedKey } from "./read-key-option.js";
import { readPassphrase } from "./read-passphrase.js";

export interface KeyOptions {
  readonly json?: true;
  readonly root?: string;
  readonly rootFile?: string;
  readonly passphraseFile?: string;
  readonly replaceRoot?: true;
  readonly key?: string;
  readonly name?: string;
  readonly lastGood?: string;
  readonly days?: number;
  readonly graceDays?: number;
}

export async function printRoot({ json }: KeyOptions): Promise<void> {
  const { root, list } = await currentList(openHome(), new Date());
  if (json) printJson({ root, development: list.development });
  else printLines([root]);
}

export async function showList({ json }: KeyOptions): Promise<void> {
  printList(await currentList(openHome(), new Date()), json === true);
}

export async function exportList(): Promise<void> {
  printJson((await currentList(openHome(), new Date())).envelope);
}

export async function init(options: KeyOptions & { rootFile: string }): Promise<void> {
  const passphrase = await readPassphrase(options.passphraseFile, "new");
  const replace = options.replaceRoot === true;
  await createRoot(openHome(), { path: options.rootFile, passphrase, replace, now: new Date() });
  await showList(options);
  printLines([`Keep ${options.rootFile} offline, with a backup. Nothing can recover it.`], process.stderr);
}

export async function newKey(command: string[], options: KeyOptions & { role: Role }): Promise<void> {
  const key = await addHostKey(openHome(), await externalKey(command, options.key), options.role);
  if (options.json) printJson({ id: keyId(key), key: formatPublicKey(key) });
  else printLines([formatPublicKey(key)]);
}

export async function wallet(command: string[], options: KeyOptions): Promise<void> {
  const key = await addWallet(openHome(), await externalKey(command, options.key));
  const address = addressOf(key.publicKey);
  if (options.json) printJson({ address, key: formatPublicKey(key) });
  else printLines([address]);
}

export async function install(file: string, options: KeyOptions): Promise<void> {
  const root = options.root === undefined ? undefined : formatPublicKey(await readRoot(options.root));
  const content = await readFileStart(file, "the key list");
  await installList(openHome(), content, { root, replace: options.replaceRoot === true });
  await showList(options);
}

export async function issue(kind: "issue" | "rotate", options: KeyOptions & { role: Role }): Promise<void> {
  const { role, graceDays } = options;
  await change({ kind, role, ...(await namedKey(options)), graceDays }, options);
}

export async function revoke(id: string, options: KeyOptions): Promise<void> {
  const saved = options.lastGood === undefined ? undefined : await readFileStart(options.lastGood, "the checkpoint");
  // The checkpoint was carried to the root by hand, so its line ends may have changed.
  const lastGood = saved && `${(decodeText(saved) ?? "").replaceAll("\r\n", "\n").trim()}\n`;
  await change({ kind: "revoke", id, lastGood }, options);
}

export async function change(listChange: ListChange, options: KeyOptions): Promise<void> {
  const root = await optionalRoot(options);
  await changeList(openHome(), listChange, { root, now: new Date(), days: options.days });
  await showList(options);
  printLines(["Hosts and verifiers learn of this from the list that `fixbond keys export` prints."], process.stderr);
}

async function optionalRoot({ rootFile, passphraseFile }: KeyOptions): Promise<Signer | undefined> {
  if (rootFile === undefined) return undefined;
  const file = parseRootFile(await readFileStart(rootFile, "the root file"));
  return decryptRoot(file, await readPassphrase(passphraseFile, "existing"));
}
