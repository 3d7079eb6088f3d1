import { randomBytes } from "node:crypto";
import type { z } from "zod";
import { jobId, type Terms } from "../../../verifier-js/format/terms.js";
import { invitations } from "../../escrow/invitations.js";
import { findUploadedTask } from "../../gate/records/uploaded-tasks.js";
import { signTerms } from "../../gate/steps/open-job.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { newJob } from "../../wire/job.js";
import { walletOf } from "../accounts/wallet-of.js";
import type { Caller } from "../caller.js";
import { contextOf } from "../context-of.js";
import { catchUp, type Follower } from "../life/catch-up.js";
import type { Parts } from "../parts.js";
import { insertJob } from "../records/insert-job.js";
import { chooseReviewer } from "./choose-reviewer.js";
import { DEFAULT_WINDOWS } from "./default-windows.js";
import { moneyOf } from "./money-of.js";

/**
 * Has the gate sign a job's terms, records the job, and returns its id. The signature leaves the service only from that
 * record, so terms that a crash left without one can never be funded.
 */
export async function openJob(
  parts: Follower & Pick<Parts, "gate">,
  caller: Caller,
  asked: z.output<typeof newJob>,
): Promise<string> {
  const { db, gate, escrow, clock } = parts;
  const client = walletOf(caller);
  const task = await admittedTask(parts, caller, asked.task);
  const money = moneyOf(asked, task.proven);
  const invited = [...new Set(asked.invited?.map((agent) => agent.toLowerCase()))];
  const reviewer = await chooseReviewer(db, asked.reviewer?.toLowerCase(), client, invited);
  const window = (name: keyof typeof DEFAULT_WINDOWS): number => asked[name] ?? DEFAULT_WINDOWS[name];
  const { chainId, contract, token } = escrow.ledger;

  const terms: Terms = {
    ...{ chainId, contract, salt: randomBytes(32).toString("hex"), task: task.digest, client, reviewer },
    ...{ invited: invitations(invited).root, token: token.address, ...money },
    fundBy: (await catchUp(parts)) + window("fundWithin"),
    claimWindow: window("claimWindow"),
    submitWindow: window("submitWindow"),
    verdictWindow: window("verdictWindow"),
    disputeWindow: window("disputeWindow"),
    reviewWindow: window("reviewWindow"),
  };
  await insertJob(db, await signTerms(gate, contextOf(caller), terms), invited, clock());
  return jobId(terms);
}

async function admittedTask(
  { db }: Pick<Parts, "db">,
  caller: Caller,
  id: string,
): Promise<{ digest: string; proven: boolean }> {
  const task = await findUploadedTask(db, id.toLowerCase());
  if (task?.owner !== caller.name) throw new Refusal("TASK_NOT_FOUND", "You have no such task.", { path: "task" });
  if (task.state === "admitted" && task.digest !== null) return { digest: task.digest, proven: task.proven };
  const hint = task.state === "screening" ? "Wait until its screening ends." : "Upload a task that can be admitted.";
  const message = `A job needs an admitted task, and this one is ${task.state.replace("_", " ")}.`;
  throw new Refusal("TASK_NOT_ADMITTED", message, { hint, path: "task" });
}
