import type { Journal } from "../../journal/journal.js";
import { type Diagnostic, Refusal } from "../../verdict/diagnostic.js";
import { UnsoundPolicy } from "../policy/load-policy.js";
import { type WatchedPolicy, type WatchOptions, watchPolicy } from "../policy/watch-policy.js";

/** `report` is told of a reload once that is in the journal. */
export type PolicySource = Omit<WatchOptions, "report"> & Partial<Pick<WatchOptions, "report">>;

/** A policy that is kept up to date, and whose every load, and refused load, is in the journal before it counts. */
export async function journalledPolicy(journal: Journal, source: PolicySource): Promise<WatchedPolicy> {
  const event = { event_type: "policy", actor_id: "gate", action_type: "policy.load" };
  const loaded = async (hash: string, previous: string | null): Promise<void> => {
    await journal.append({ ...event, decision: "allow", parameters: { previous }, policy_version: hash });
  };
  const refused = async (diagnostics: readonly Diagnostic[], inForce: string | null): Promise<void> => {
    const codes = new Set(diagnostics.filter(({ severity }) => severity === "error").map(({ code }) => code));
    const reason = [...codes].join(", ");
    await journal.append({ ...event, decision: "deny", decision_reason: reason, policy_version: inForce });
  };

  const watched = await watchPolicy({
    ...source,
    async report(reload) {
      if (reload.kind === "loaded") await loaded(reload.policy.hash, reload.previous);
      else await refused(reload.diagnostics, reload.inForce);
      await source.report?.(reload);
    },
  }).catch(async (error: unknown) => {
    if (error instanceof Refusal) {
      await refused(error instanceof UnsoundPolicy ? error.diagnostics : [error.diagnostic], null);
    }
    throw error;
  });
  try {
    await loaded(watched.current().hash, null);
    return watched;
  } catch (error) {
    await watched.close();
    throw error;
  }
}
