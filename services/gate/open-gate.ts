import { ACTIONS } from "./actions/actions.js";
import { Door } from "./door/door.js";
import { journalledPolicy, type PolicySource } from "./door/journalled-policy.js";
import { offerCheckpoints } from "./door/offer-checkpoints.js";
import { orUnsure } from "./door/or-unsure.js";
import type { Gate, GateParts, Results } from "./gate.js";
import { countOldWarnings } from "./tasks/count-old-warnings.js";

export interface GateOptions extends GateParts {
  /** Such as `{ read: () => readPolicyFolder(folder) }`. It is read again while the gate is open. */
  readonly policy: PolicySource;
  /** As in FIXBOND_WITNESSES. */
  readonly witnesses?: string | undefined;
}

/** Any number of gates, in any number of processes, may share a database. Throws UnsoundPolicy for a bad policy. */
export async function openGate({ policy: source, witnesses, ...parts }: GateOptions): Promise<Gate> {
  await countOldWarnings(parts);
  const offers = await offerCheckpoints(parts, witnesses);
  const policy = await journalledPolicy(parts.journal, source);
  const door = new Door({ ...parts, secondCheck: orUnsure(parts.secondCheck) }, () => policy.current());
  return {
    async act(action, material = {}) {
      const result = await door.act(action, material);
      if (ACTIONS[action.type].class >= "R3") offers.offer();
      return result as Results[typeof action.type];
    },
    policy: () => policy.current().hash,
    resume: () => door.resume(),
    async close() {
      await policy.close();
      await parts.journal.flush().finally(() => offers.close());
    },
  };
}
