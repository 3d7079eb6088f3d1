import type { Duty } from "../duty.js";
import type { Parts } from "../parts.js";
import type { LeaseSettings } from "../queue/leases.js";
import { chore } from "../upkeep/chore.js";
import { advancePasses } from "./advance-pass.js";
import { correctNext } from "./correct.js";
import { CHALLENGE_CHANNEL } from "./settings.js";

export function challengeDuties(
  parts: Pick<Parts, "db" | "gate" | "escrow" | "clock" | "log">,
  settings: LeaseSettings,
): Duty[] {
  return [
    { ...chore("advance-challenges", 1000, () => advancePasses(parts, settings)), wakeOn: CHALLENGE_CHANNEL },
    { name: "correct-mistakes", everyMs: 500, wakeOn: CHALLENGE_CHANNEL, round: () => correctNext(parts) },
  ];
}
