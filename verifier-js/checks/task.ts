import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { bytesToHex, hexToBytes, utf8ToBytes } from "@noble/hashes/utils.js";
import { sha256Hex } from "../crypto/sha256-hex.js";
import { canonicalBytes } from "../encoding/canonical-json.js";
import { digest } from "../format/scalars.js";
import { nullable, openObject, requireShape, type TypeOf } from "../format/shape.js";
import type { Predicate } from "../format/statement.js";
import { Rejection } from "../rejection.js";

/** A folder's files by relative path, with `/` between the parts. A link's content is its target. */
export type FileTree = ReadonlyMap<
  string,
  { readonly kind: "file" | "executable" | "link"; readonly content: Uint8Array }
>;

/** The content of a folder that `fixbond task export` wrote. */
export interface ExportedTask {
  /** `seal.json` */
  readonly seal: Uint8Array;
  /** `task.yaml` */
  readonly settingsFile: Uint8Array;
  /** `bug.md` */
  readonly bugReport: Uint8Array;
  /** `reference.patch` */
  readonly reference?: Uint8Array | undefined;
  readonly repo: FileTree;
  readonly hidden: FileTree;
  readonly alternatives?: FileTree | undefined;
  readonly wrong?: FileTree | undefined;
}

const sealShape = openObject({
  salt: digest,
  files: openObject(
    {
      settings: digest,
      bugReport: digest,
      baseTree: digest,
      hiddenTests: digest,
      reference: nullable(digest),
    },
    { alternatives: digest, wrong: digest },
  ),
  environment: nullable(openObject({})),
});

export function checkTask(task: ExportedTask, predicate: Predicate): void {
  if (sha256Hex(task.seal) !== predicate.task.digest) throw mismatch("seal.json");
  const { salt, files, environment } = parseSeal(task.seal);
  const salted = (label: string, plain: string): string =>
    bytesToHex(hmac(sha256, hexToBytes(salt), utf8ToBytes(`${label}\0${plain}`)));
  const fixes = (label: "alternatives" | "wrong"): string | null =>
    task[label]?.size ? salted(label, treeDigest(task[label])) : null;
  const comparisons: [name: string, actual: string | null, ...claims: (string | null)[]][] = [
    ["task.yaml", salted("settings", sha256Hex(task.settingsFile)), files.settings],
    ["bug.md", sha256Hex(task.bugReport), files.bugReport, predicate.task.bugReport],
    ["repo/", treeDigest(task.repo), files.baseTree, predicate.task.baseTree],
    ["hidden/", salted("hidden-tests", treeDigest(task.hidden)), files.hiddenTests, predicate.task.hiddenTests],
    ["reference.patch", task.reference ? salted("reference", sha256Hex(task.reference)) : null, files.reference],
    ["alternatives/", fixes("alternatives"), files.alternatives ?? null],
    ["wrong/", fixes("wrong"), files.wrong ?? null],
    ["environment", environment && sha256Hex(canonicalBytes(environment)), predicate.environment],
  ];
  for (const [name, actual, ...claims] of comparisons) {
    if (claims.some((claim) => claim !== actual)) throw mismatch(name);
  }
}

function mismatch(name: string): Rejection {
  return new Rejection("TASK_MISMATCH", `The receipt is about another task: ${name} differs.`);
}

function parseSeal(bytes: Uint8Array): TypeOf<typeof sealShape> {
  try {
    const value: unknown = JSON.parse(new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes));
    const seal = requireShape(sealShape, value, "TASK_MISMATCH", "seal.json");
    // Throws here, where it is caught, if the lock has no canonical form.
    canonicalBytes(seal.environment);
    return seal;
  } catch {
    throw new Rejection("TASK_MISMATCH", "The task's seal.json is not a seal.");
  }
}

function treeDigest(tree: FileTree): string {
  // Hex sorts as the bytes do. The paths themselves would sort by UTF-16.
  const records = [...tree].map(([path, { kind, content }]) => ({
    order: bytesToHex(utf8ToBytes(path)),
    text: `${kind} ${sha256Hex(content)} ${path}\0`,
  }));
  records.sort((a, b) => (a.order < b.order ? -1 : 1));
  return sha256Hex(records.map(({ text }) => text).join(""));
}
