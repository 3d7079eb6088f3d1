import { Denial } from "../denial.js";
import { gatherFacts } from "../facts/gather-facts.js";
import type { Occasion } from "../facts/observe.js";
import { verifyCertificate } from "../policy/certificate.js";
import { decide } from "../policy/decide.js";
import type { Policy } from "../policy/policy.js";
import type { StoredCertificate } from "../records/certificates.js";

/** These move by themselves, so they are no change of the snapshot. But their new values must allow the action too. */
const MOVING = ["now", "actorActionsLastHour"] as const;

/** Throws a Denial unless the policy in force allows the certified action. From R4 up, the facts are read again. */
export async function checkCertificate(
  sources: Omit<Occasion, "action" | "policy">,
  { certificate, facts: certified }: StoredCertificate,
  policy: Policy,
): Promise<void> {
  const { action } = certificate;
  const reread = (policy.actions.get(action.type)?.class ?? "R5") >= "R4";
  const facts = reread ? await gatherFacts({ ...sources, action, policy: policy.hash }) : certified;

  const moved = MOVING.filter((name) => facts[name] !== certified[name]);
  const asCertified = { ...facts, ...Object.fromEntries(moved.map((name) => [name, certified[name]])) };
  const check = await verifyCertificate(policy, certificate, action, asCertified);
  if (!check.valid) throw stale(check.code, check.problems[0]?.message ?? "");
  const later = moved.length > 0 ? await decide(policy, action, facts) : undefined;
  if (later && !later.allowed) throw stale("CERTIFICATE_EXPIRED", `Time has passed. ${later.reason}`);
}

function stale(code: string, why: string): Denial {
  return new Denial(code, `The action was allowed, but not carried out. ${why}`, "Ask again.");
}
