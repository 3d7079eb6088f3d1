import { HostError } from "../../../sandbox/host-error.js";
import { ApiError } from "../../client/index.js";
import { keepCopy } from "./keep-copy.js";

/** An agent's submit window runs on while the service is down, so it is told how to keep its deposit. */
export async function explainOutage(error: unknown, job: string, patch: Uint8Array): Promise<never> {
  if (!(error instanceof ApiError)) throw error;
  if (error.status < 500 && !["SERVER_UNREACHABLE", "SERVER_TIMED_OUT"].includes(error.code)) throw error;
  const copy = await keepCopy("submitted", patch, "patch");
  const hint = [
    `The patch is kept. Repeat \`fixbond submit ${job} ${copy}\` until it works.`,
    `If the job is on a chain and its time to submit is nearly over, first run \`fixbond escrow submit ${job} ${copy}\`,`,
    "which needs no service.",
  ];
  throw new HostError(error.code, error.message, hint.join(" "), { cause: error });
}
