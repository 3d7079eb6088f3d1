import { type Domain, typedDigest } from "../crypto/eip712.js";
import { digest } from "./scalars.js";
import { closedObject, type TypeOf } from "./shape.js";

export const FREEZE_TYPE = "Freeze(bytes32 job,bytes32 receipt)";

export const freezeShape = closedObject({ job: digest, receipt: digest });

/** The service's order to hold a judged job for its reviewer. */
export type Freeze = TypeOf<typeof freezeShape>;

export function freezeDigest(domain: Domain, { job, receipt }: Freeze): string {
  return typedDigest(domain, FREEZE_TYPE, [job, receipt]);
}
