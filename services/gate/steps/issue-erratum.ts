import type { Context } from "../actions/actions.js";
import { NO_DIGEST } from "../actions/value-types.js";
import type { Grounds } from "../errata/grounds.js";
import type { Gate, GateParts } from "../gate.js";
import { findReceipt } from "../records/receipts.js";

export interface Occasion {
  /** Tells this erratum from others of its source, task and job. It is never published. */
  readonly key: string;
  readonly task: string;
  /** The erratum names this job's receipt, if the gate has released one. */
  readonly job?: string | undefined;
}

/** Signs an erratum once. Any repeat for the same occasion gives the first, whatever its grounds. */
export async function issueErratum(
  { db, gate }: Pick<GateParts, "db"> & { readonly gate: Gate },
  context: Context,
  { key, task, job = NO_DIGEST }: Occasion,
  grounds: Grounds,
): Promise<{ id: string }> {
  const stored = await findReceipt(db, job);
  const receipt = (stored?.released && stored.settlement?.receipt) || NO_DIGEST;
  const parameters = { task, job, receipt, source: grounds.source, erratum: NO_DIGEST };
  return gate.act({ type: "erratum.sign", parameters, context }, { erratum: { key, grounds } });
}
