import type { Proposal } from "../../services/gate/second-check/second-check.js";
import { makeStatement } from "../../services/signing/make-statement.js";
import type { Evidence } from "../../services/verdict/evidence.js";
import { PATCH, SEAL } from "../../vectors/generator/task.js";
import { canonicalBytes } from "../../verifier-js/encoding/canonical-json.js";
import { judgementOf, PASSING } from "../receipt/judgement.js";

const failed = { ...PASSING.runs[0]!, tests: [] };
export const FAILING: Evidence = { ...PASSING, runs: [failed, failed, failed], control: PASSING.runs[0]! };

/** What fixbond would propose for this evidence. `changes` then overwrite members of the predicate, by dotted path. */
export function proposalOf(evidence = PASSING, changes: Record<string, unknown> = {}): Proposal {
  const statement = structuredClone(makeStatement(judgementOf(evidence), new Date(2e12)));
  for (const [path, value] of Object.entries(changes)) {
    const names = ["predicate", ...path.split(".")];
    const parent = names.slice(0, -1).reduce<object>((object, name) => Reflect.get(object, name), statement);
    Reflect.set(parent, names.at(-1)!, value);
  }
  return {
    payload: canonicalBytes(statement),
    evidence,
    salt: SEAL.salt,
    bugReport: Buffer.from("A cent goes missing."),
    patch: Buffer.from(PATCH),
  };
}
