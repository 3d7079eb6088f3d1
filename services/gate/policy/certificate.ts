import { z } from "zod";
import type { Action } from "../actions/actions.js";
import { parseAction, parseFacts } from "../actions/parse-action.js";
import { type Field, parseStrictly, type Problem, problem } from "../actions/problem.js";
import { VALUE_TYPES } from "../actions/value-types.js";
import { decide, digestOf } from "./decide.js";
import type { Allowed, Decision } from "./decision.js";
import type { Policy } from "./policy.js";

const FORMAT = "fixbond-certificate-v1";

/** A claim that a policy allows an action on one snapshot of facts. It is unsigned: verifying it decides again. */
export interface Certificate {
  readonly format: typeof FORMAT;
  readonly policy: string;
  readonly action: Action;
  readonly factsDigest: string;
}

export type Verification =
  | { readonly valid: true; readonly id: string; readonly decision: Allowed }
  | { readonly valid: false; readonly code: Flaw; readonly problems: readonly Problem[]; readonly decision?: Decision };

type Flaw = `CERTIFICATE_${"INVALID" | "POLICY_CHANGED" | "ACTION_CHANGED" | "SNAPSHOT_CHANGED" | "DENIED"}`;

const schema = z.strictObject(
  {
    format: z.literal(FORMAT, { error: `"${FORMAT}"` }),
    policy: VALUE_TYPES.digest,
    action: z.custom((action) => action !== undefined, { error: "an object" }),
    factsDigest: VALUE_TYPES.digest,
  },
  { error: "an object" },
);

export function certify({ policy, action, factsDigest }: Allowed): Certificate {
  return { format: FORMAT, policy, action: structuredClone(action), factsDigest };
}

export function certificateId(certificate: Certificate): string {
  return digestOf(certificate);
}

/** Checks a certificate against the policy in force, the action about to be taken, and facts read afresh. */
export async function verifyCertificate(
  policy: Policy,
  certificate: unknown,
  action: unknown,
  facts: unknown,
): Promise<Verification> {
  const parsed = parseStrictly(schema, certificate, []);
  if (!parsed.ok) return { valid: false, code: "CERTIFICATE_INVALID", problems: parsed.problems };
  const certified = parseAction(parsed.value.action);
  if (!certified.ok) return { valid: false, code: "CERTIFICATE_INVALID", problems: certified.problems };
  if (parsed.value.policy !== policy.hash) {
    return flaw("CERTIFICATE_POLICY_CHANGED", ["policy"], `The certificate is for another policy than ${policy.hash}.`);
  }
  const asked = parseAction(action);
  if (!asked.ok || digestOf(asked.value) !== digestOf(certified.value)) {
    return flaw("CERTIFICATE_ACTION_CHANGED", ["action"], "The certificate is for another action.");
  }
  const snapshot = parseFacts(asked.value.type, facts);
  if (!snapshot.ok || digestOf(snapshot.value) !== parsed.value.factsDigest) {
    return flaw("CERTIFICATE_SNAPSHOT_CHANGED", ["factsDigest"], "The facts are not those that were certified.");
  }
  const decision = await decide(policy, asked.value, snapshot.value, { recall: true });
  if (decision.allowed) return { valid: true, id: certificateId(certify(decision)), decision };
  return { ...flaw("CERTIFICATE_DENIED", ["action"], `The policy does not allow this. ${decision.reason}`), decision };
}

function flaw(code: Flaw, field: Field, message: string): Verification & { valid: false } {
  return { valid: false, code, problems: [problem(code, field, message, "Do not act on it. Ask for a new decision.")] };
}
