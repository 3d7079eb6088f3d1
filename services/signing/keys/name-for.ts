import type { PublicKey } from "../../../verifier-js/crypto/public-key.js";
import { type ListedKey, NOTE_NAME } from "../../../verifier-js/format/key-list.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { journalOrigin } from "./key-changes.js";
import type { Role } from "./key-rules.js";

/** The name under which a new key is listed. Only the keys that sign checkpoints have one. */
export function nameFor(
  keys: readonly ListedKey[],
  { role, key, name }: { role: Role; key?: PublicKey | undefined; name?: string | undefined },
): string | undefined {
  if (role !== "journal" && role !== "witness") {
    if (name === undefined) return undefined;
    throw new Refusal("USAGE", `A ${role} key has no name.`, { hint: "Leave out --name." });
  }
  if (role === "witness" && key === undefined) {
    throw new Refusal("USAGE", "A witness makes its own key.", { hint: "Give its public key with --key." });
  }
  const origin = role === "journal" ? journalOrigin(keys) : undefined;
  const chosen = name ?? origin;
  if (chosen === undefined || !NOTE_NAME.test(chosen)) {
    throw new Refusal("KEY_NAME_INVALID", `A ${role} key needs a name of 1 to 200 printable ASCII characters.`, {
      hint: `Give one with no space or +, such as --name example.org/${role}.`,
    });
  }
  if (origin !== undefined && chosen !== origin) {
    throw new Refusal("KEY_NAME_INVALID", `The journal's origin is ${origin}, and witnesses know it by that name.`, {
      hint: "Leave out --name.",
    });
  }
  return chosen;
}
