import { randomInt } from "node:crypto";
import { readRoster } from "../../gate/records/people.js";
import type { Database } from "../../store/database.js";
import { Refusal } from "../../verdict/diagnostic.js";

/** The one whom the client asks for, or else any from the roster. A party to the job is never its reviewer. */
export async function chooseReviewer(
  db: Database,
  asked: string | undefined,
  client: string,
  invited: readonly string[],
): Promise<string> {
  const parties = new Set([client, ...invited]);
  const free = (await readRoster(db)).filter((reviewer) => !parties.has(reviewer));
  const chosen = asked === undefined ? free[randomInt(free.length || 1)] : free.find((reviewer) => reviewer === asked);
  if (chosen !== undefined) return chosen;
  if (asked === undefined) {
    const message = "The roster has no reviewer who is not a party to this job.";
    throw new Refusal("NO_REVIEWER", message, { hint: "Ask the operator to add one." });
  }
  const cause = parties.has(asked) ? "is the job's client, or one of its invited agents" : "is not on the roster";
  const hint = "Leave the reviewer out, and one is chosen from the roster.";
  throw new Refusal("REVIEWER_UNFIT", `The reviewer ${asked} ${cause}.`, { hint, path: "reviewer" });
}
