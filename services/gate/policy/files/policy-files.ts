import { Refusal } from "../../../verdict/diagnostic.js";
import { sha256 } from "../../../verdict/tree/tree.js";
import { digestOf } from "../decide.js";
import { type Content, toText } from "./to-text.js";

/** A policy's content: each file by its name. */
export type PolicyFiles = Readonly<Record<string, Content>>;

const MAX_FILES = 64;

/** The policy's own files, in order. Others, such as a README or an editor's hidden backup, are ignored. */
export function policyNames(names: readonly string[]): string[] {
  const own = names.filter((name) => /^[^.].*\.ya?ml$/is.test(name)).sort();
  if (own.length <= MAX_FILES) return own;
  const hint = "A policy is one YAML file for each action.";
  throw new Refusal("POLICY_TOO_LARGE", `The policy has more than ${MAX_FILES} YAML files.`, { hint });
}

/** The SHA-256 of the canonical JSON that maps each file's name to the SHA-256 of its text. */
export function hashPolicy(files: PolicyFiles): string {
  const names = policyNames(Object.keys(files));
  return digestOf(Object.fromEntries(names.map((name) => [name, sha256(toText(name, files[name] ?? ""))])));
}
