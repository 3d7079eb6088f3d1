import type { JobState, JobSummary } from "../../client/index.js";
import type { Tone } from "../ui/mark.js";

type Outcome = NonNullable<JobSummary["outcome"]>;

export const STATE_WORDS: Readonly<Record<JobState, readonly [words: string, tone: Tone]>> = {
  unfunded: ["Not funded", "warn"],
  lapsed: ["Lapsed", "plain"],
  open: ["Open", "info"],
  claimed: ["Claimed", "info"],
  submitted: ["Being judged", "info"],
  judged: ["Judged", "info"],
  held: ["Held", "warn"],
  settled: ["Settled", "good"],
};

export const OUTCOME_NAMES: Readonly<Record<Outcome, string>> = { pay: "Pay", refund: "Refund", unwind: "Unwind" };

export const OUTCOME_WORDS: Readonly<Record<Outcome, string>> = {
  pay: "The agent gets the bounty.",
  refund: "The client gets the bounty back, and the agent loses its deposit.",
  unwind: "Everyone gets their own money back.",
};

export function holdWords({ hold, verdict }: Pick<JobSummary, "hold" | "verdict">): string {
  switch (hold) {
    case "inconclusive":
      return "The verdict is INCONCLUSIVE";
    case "dispute":
      return verdict === "PASS" ? "The client disputes the PASS" : "The agent disputes the FAIL";
    case "freeze":
      return `The service froze the ${verdict ?? "verdict"}`;
    case "untrusted-key":
      return "The verdict's key is revoked, or did not sign the terms";
    case null:
      return "It is not held";
  }
}
