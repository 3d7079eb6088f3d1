import { Refusal } from "../diagnostic.js";
import type { Host } from "../host.js";

const DEFAULT_SECONDS = 60;
const MOST_SECONDS = 86_400;

/** How long screening may try wrong fixes. It is never the task's to say, or a client could switch that off unseen. */
export function strengthBudget(host: Pick<Host, "strengthSeconds"> = {}, env = process.env): number {
  const given = env.FIXBOND_STRENGTH_SECONDS?.trim();
  return host.strengthSeconds ?? (given ? parseBudget(given, "FIXBOND_STRENGTH_SECONDS") : DEFAULT_SECONDS);
}

export function parseBudget(given: string, name: string): number {
  if (/^\d+$/.test(given.trim()) && Number(given) <= MOST_SECONDS) return Number(given);
  throw new Refusal("STRENGTH_SECONDS_INVALID", `${name} is not a whole number of seconds from 0 to ${MOST_SECONDS}.`, {
    hint: `The default is ${DEFAULT_SECONDS}, and 0 leaves the tests' strength unmeasured.`,
  });
}
