import type { Command } from "commander";
import { DEFAULT_WINDOWS } from "../../jobs/actions/default-windows.js";
import { parseDuration } from "./parse-duration.js";

const WINDOWS = [
  ["--fund-within", "for the client to fund the job", DEFAULT_WINDOWS.fundWithin],
  ["--claim-window", "for an agent to claim it", DEFAULT_WINDOWS.claimWindow],
  ["--submit-window", "for the agent to submit a patch", DEFAULT_WINDOWS.submitWindow],
  ["--verdict-window", "for the verdict", DEFAULT_WINDOWS.verdictWindow],
  ["--dispute-window", "for a dispute", DEFAULT_WINDOWS.disputeWindow],
  ["--review-window", "for the reviewer to decide a hold", DEFAULT_WINDOWS.reviewWindow],
] as const;

/** An option for each of a job's windows, with the service's defaults. */
export function withWindowOptions(command: Command): Command {
  for (const [flag, purpose, seconds] of WINDOWS) {
    const option = command.createOption(`${flag} <time>`, `the time ${purpose}`).argParser(parseDuration);
    command.addOption(option.default(seconds, `${seconds / parseDuration("1d")}d`));
  }
  return command;
}
