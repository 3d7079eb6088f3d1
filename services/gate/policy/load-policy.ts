import { Refusal } from "../../verdict/diagnostic.js";
import { checkPolicy } from "./check-policy.js";
import type { PolicyFiles } from "./files/policy-files.js";
import type { Policy, PolicyDiagnostic } from "./policy.js";

export class UnsoundPolicy extends Refusal {
  constructor(readonly diagnostics: readonly PolicyDiagnostic[]) {
    const first = diagnostics.find(({ severity }) => severity === "error");
    const message = `The policy is not sound. ${placeOf(first ?? {})}: ${first?.message} (${first?.code})`;
    const hint = [first?.hint, "`fixbond policy check DIR` lists every mistake."].filter(Boolean).join(" ");
    super("POLICY_UNSOUND", message, { hint });
  }
}

/** For a caller that cannot go on without a policy. Throws UnsoundPolicy. */
export async function loadPolicy(files: PolicyFiles): Promise<Policy> {
  const check = await checkPolicy(files);
  if (!check.sound) throw new UnsoundPolicy(check.diagnostics);
  return check.policy;
}

/** `file:line:column`, or as much of it as is known. */
export function placeOf({ path, line, column }: Pick<PolicyDiagnostic, "path" | "line" | "column">): string {
  return [path, line, column].filter((part) => part !== undefined).join(":");
}
