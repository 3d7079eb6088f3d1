import { checkKeyListFile, checkRoot } from "../../../verifier-js/checks/key-list.js";
import { formatPublicKey } from "../../../verifier-js/crypto/public-key.js";
import { addressOf } from "../../../verifier-js/crypto/secp256k1.js";
import type { KeyList } from "../../../verifier-js/format/key-list.js";
import { formatTime } from "../../../verifier-js/format/scalars.js";
import { HINTS, Rejection } from "../../../verifier-js/rejection.js";
import { KeyStore } from "../../signing/keys/key-store.js";
import { type Diagnostic, Refusal } from "../../verdict/diagnostic.js";
import { readFileStart } from "../verify/read-file-start.js";
import { readRoot } from "../verify/read-public-key.js";
import { warning } from "./report.js";

export interface TrustOptions {
  readonly root?: string | undefined;
  readonly keys?: string | undefined;
  readonly skipKeyCheck?: boolean | undefined;
}

const GET_LIST = "Give the operator's root and current key list with --root and --keys.";

/**
 * The contract takes whichever key its admin installs, and that key can sign itself a PASS. So before money goes in,
 * the root's list must name the job's key.
 */
export async function checkJobKey(home: string, key: string, options: TrustOptions, now: Date): Promise<Diagnostic[]> {
  if (options.skipKeyCheck) {
    return [warning("KEY_UNCHECKED", `Nothing shows that the job's key, ${key}, is the operator's.`, GET_LIST)];
  }
  const given = await givenList(options);
  const list = given ?? (await KeyStore.locked(home, (store) => store.installed()))?.list;
  // Development keys that this data folder made for itself never lapse, and say nothing of another operator.
  const authoritative = given !== undefined || list?.development === false;
  const listed = list?.keys.find(
    ({ role, algorithm, publicKey }) =>
      role === "settlement" && algorithm === "secp256k1" && addressOf(publicKey) === key,
  );
  if (!list || (!listed && !authoritative)) {
    throw new Refusal("KEY_UNCHECKED", `There is no key list here to show that ${key} is the operator's key.`, {
      hint: `${GET_LIST} Or take the risk with --skip-key-check.`,
    });
  }
  const time = formatTime(now);
  if (authoritative && time > list.expiresAt) {
    throw new Refusal("KEY_LIST_EXPIRED", `The key list expired at ${list.expiresAt}.`, { hint: GET_LIST });
  }
  if (!listed) {
    throw new Refusal("KEY_NOT_LISTED", `The root's list does not name the job's key, ${key}.`, {
      hint: "If the list is the operator's newest, put no money into this job.",
    });
  }
  if (listed.status === "compromised") {
    throw new Refusal("KEY_COMPROMISED", `The root's list says that the job's key, ${key}, was stolen.`, {
      hint: "Put no money into this job.",
    });
  }
  if (listed.status === "active" && time <= (listed.notAfter ?? time)) return [];
  const message = `The job's key may sign only until ${listed.notAfter}. Another key's verdict goes to the reviewer.`;
  return [warning("KEY_RETIRED", message)];
}

async function givenList({ root, keys }: TrustOptions): Promise<KeyList | undefined> {
  if (!root && !keys) return undefined;
  if (!root || !keys) throw new Refusal("USAGE", "--root and --keys go together.", { hint: GET_LIST });
  const [key, content] = [await readRoot(root), await readFileStart(keys, "the key list")];
  try {
    return checkKeyListFile(content, checkRoot(formatPublicKey(key)), "The key list").list;
  } catch (error) {
    throw error instanceof Rejection ? new Refusal(error.code, error.message, { hint: HINTS[error.code] }) : error;
  }
}
