import { type Command, InvalidArgumentError } from "commander";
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
    const option = command.createOption(`${flag} <time>`, `the time ${purpose}`).argParser(parseWindow);
    command.addOption(option.default(seconds, `${seconds / parseDuration("1d")}d`));
  }
  return command;
}

/** The contract's bound, checked here so that no task is uploaded and screened for terms that must be refused. */
function parseWindow(text: string): number {
  const seconds = parseDuration(text);
  if (seconds >= 1 && seconds <= parseDuration("90d")) return seconds;
  throw new InvalidArgumentError("Give a time from 1s to 90d.");
}
