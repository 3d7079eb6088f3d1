import { encodeEventTopics, type Hex } from "viem";
import { HostError } from "../../../sandbox/host-error.js";
import { jobId, type Terms } from "../../../verifier-js/format/terms.js";
import { fixbondEscrowAbi as abi } from "../generated/fixbond-escrow.js";
import { decodeEvents } from "./decode.js";
import type { Deployment } from "./deploy.js";
import type { LogReader } from "./log-reader.js";

/** The terms of a job that was funded by block `newest`. Live jobs are recent, so the search goes backwards. */
export async function findTerms(reader: LogReader, deployment: Deployment, id: string, newest: bigint): Promise<Terms> {
  const topics = encodeEventTopics({ abi, eventName: "Funded", args: { job: `0x${id}` } }).slice(0, 2) as Hex[];
  const oldest = BigInt(deployment.block);
  for (let start = newest; start >= oldest;) {
    const { logs, end } = await reader.read(start, oldest, topics);
    const [event] = decodeEvents(deployment, logs);
    if (event?.type === "funded" && jobId(event.terms) === id) return event.terms;
    start = end - 1n;
  }
  const message = `Job ${id} exists, but the RPC endpoint has no log of its terms since block ${oldest}.`;
  throw new HostError("TERMS_NOT_FOUND", message, "Give the job's terms, or use a provider that keeps old logs.");
}
