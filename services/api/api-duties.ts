import type { Duty } from "../jobs/duty.js";
import type { Parts } from "../jobs/parts.js";
import { forgetExpiredKeys } from "./idempotency/key-records.js";

export function apiDuties({ db, clock }: Pick<Parts, "db" | "clock">): Duty[] {
  return [{ name: "forget-idempotency-keys", everyMs: 60_000, round: () => forgetExpiredKeys(db, clock()) }];
}
