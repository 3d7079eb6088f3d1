import { HostError } from "../../../../sandbox/host-error.js";
import type { JobEvent, JobView } from "../../../client/index.js";
import { duration } from "../../escrow/words/quantities.js";
import { openProgress } from "../../progress.js";
import { readJob } from "../checks/check-job.js";
import type { Ending } from "../commands/define.js";
import type { Server } from "../open-server.js";
import { describeReceipt, pinnedRoot, type ReceiptOptions, saveReceipt } from "../save-receipt.js";
import { describeCounts, describeSteps } from "../words/describe-view.js";
import { oneLine } from "../words/table.js";

export interface WaitOptions extends ReceiptOptions {
  readonly settled?: true;
  readonly timeout?: number;
}

const STATUS = { PASS: 0, FAIL: 1, INCONCLUSIVE: 2, pay: 0, refund: 1, unwind: 2 } as const;
// A longer timer would overflow, and fire at once.
const LONGEST_TIMER_MS = 2 ** 31 - 1;

const PROGRESS: Partial<Record<JobEvent["type"], string>> = {
  created: "Waiting for the client to fund the job",
  funded: "Waiting for an agent to claim the job",
  claimed: "Waiting for the agent's patch",
  submitted: "The patch is submitted",
  queued: "Waiting for a worker",
  running: "Running the tests",
  signing: "Checking the evidence, and signing the receipt",
  judged: "Waiting for the dispute window to close",
  held: "Waiting for the reviewer",
};

export async function wait(server: Server, id: string, options: WaitOptions): Promise<Ending> {
  await pinnedRoot(options);
  const service = await server.client.getService();
  let job = await readJob(server.client, id, service);
  if (!isOver(job, options)) {
    await follow(server, job, options);
    job = await readJob(server.patient, id, service);
  }
  const receipt = job.receipt === null ? null : await saveReceipt(server, job, options);
  const { verdict, reason, outcome } = job;
  const headline =
    verdict === null ? "The job ended with no verdict." : `${verdict}${reason ? ` (${oneLine(reason)})` : ""}`;
  const counts = describeCounts(job);
  return {
    lines: [
      counts ? `${headline}: passed ${counts}` : headline,
      ...(receipt ? describeReceipt(receipt) : []),
      "",
      ...describeSteps(job, service.ledger),
    ],
    json: { verdict, reason, outcome, receipt, job },
    status: STATUS[(options.settled ? outcome : (verdict ?? outcome)) ?? "unwind"],
  };
}

function isOver({ state }: Pick<JobView, "state">, { settled }: WaitOptions): boolean {
  return state === "settled" || state === "lapsed" || (!settled && (state === "judged" || state === "held"));
}

async function follow({ patient }: Server, { id: job, state }: JobView, options: WaitOptions): Promise<void> {
  const { timeout = Infinity } = options;
  const end = performance.now() + timeout * 1000;
  const progress = openProgress();
  let lastEventId: string | undefined;
  // The stream begins with the past, which is not progress.
  let present = false;
  try {
    while (performance.now() < end) {
      const signal = AbortSignal.timeout(Math.max(0, Math.ceil(Math.min(end - performance.now(), LONGEST_TIMER_MS))));
      try {
        for await (const event of patient.followJob({ job, lastEventId, signal })) {
          if (isOver(event, options)) return;
          lastEventId = event.id;
          present ||= event.state === state;
          const step = PROGRESS[event.type];
          if (present && step) progress.step(step);
        }
        return;
      } catch (error) {
        if (!signal.aborted) throw error;
      }
    }
  } finally {
    progress.close();
  }
  const message = `The job has no ${options.settled ? "settlement" : "verdict"} after ${duration(timeout)}.`;
  throw new HostError("WAIT_TIMED_OUT", message, `The job goes on. Wait again with: fixbond wait ${job}`);
}
