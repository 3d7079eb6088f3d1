import type { KeyList } from "../../../verifier-js/format/key-list.js";
import type { NoteKey } from "../../../verifier-js/journal/signed-note.js";
import { Refusal } from "../../verdict/diagnostic.js";

export interface WitnessAddress extends NoteKey {
  /** The submission prefix, without a final slash. Undefined if the operator gave none. */
  readonly url: string | undefined;
}

/** The active witnesses of the root's list. `setting` (FIXBOND_WITNESSES) is NAME=URL pairs, with white space between. */
export function witnessAddresses({ keys }: KeyList, setting = ""): WitnessAddress[] {
  const listed = keys.filter(({ role, algorithm }) => role === "witness" && algorithm === "ed25519");
  const urls = new Map((setting.match(/\S+/g) ?? []).map(parsePair));
  const unlisted = [...urls.keys()].find((name) => !listed.some((key) => key.name === name));
  if (unlisted !== undefined) {
    throw new Refusal("WITNESS_UNLISTED", `FIXBOND_WITNESSES names ${unlisted}, which is not in the key list.`, {
      hint: "Have the root add it with `fixbond keys issue --role witness --key VKEY`.",
    });
  }
  return listed.flatMap(({ name, publicKey, status }) =>
    name !== undefined && status === "active" ? [{ name, publicKey, url: urls.get(name) }] : [],
  );
}

function parsePair(pair: string, position: number): [string, string] {
  // A second address inside one pair means that something other than white space was put between two.
  const [, name, address = ""] = /^(?!.*:\/\/.*:\/\/)(\S+)=(https?:\/\/[^?#@,]+)$/.exec(pair) ?? [];
  if (name !== undefined && URL.canParse(address)) return [name, new URL(address).href.replace(/\/+$/, "")];
  // It is not shown, as it may hold a password.
  throw new Refusal("WITNESSES_INVALID", `Item ${position + 1} of FIXBOND_WITNESSES is not NAME=URL.`, {
    hint: "Write example.org/witness=https://witness.example.org, with no password or query, and a space before the next.",
  });
}
