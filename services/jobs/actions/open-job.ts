import type { z } from "zod";
import { jobId, type Terms } from "../../../verifier-js/format/terms.js";
import { invitations } from "../../escrow/invitations.js";
import { findTermsBySalt } from "../../gate/records/jobs.js";
import { findUploadedTask } from "../../gate/records/uploaded-tasks.js";
import { signTerms } from "../../gate/steps/open-job.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { newJob } from "../../wire/job.js";
import { walletOf } from "../accounts/wallet-of.js";
import type { Caller } from "../caller.js";
import { contextOf } from "../context-of.js";
import { type FleetSettings, requireOffered } from "../fleet/offered-isolation.js";
import { catchUp, type Follower } from "../life/catch-up.js";
import type { Parts } from "../parts.js";
import { insertJob } from "../records/insert-job.js";
import { openSecretBox } from "../secret-box.js";
import { chooseReviewer } from "./choose-reviewer.js";
import { DEFAULT_WINDOWS } from "./default-windows.js";
import { moneyOf } from "./money-of.js";

type Asked = z.output<typeof newJob>;

/**
 * Has the gate sign a job's terms, records the job, and returns its id. The signature leaves the service only from that
 * record, so terms that a crash left without one can never be funded. Another attempt at the request finishes the first.
 */
export async function openJob(
  parts: Follower & Pick<Parts, "gate" | "home">,
  caller: Caller,
  asked: Asked,
  fleet: FleetSettings,
): Promise<string> {
  const { db, gate, clock } = parts;
  if (asked.invited?.length === 0) {
    // A list that came out empty by mistake must not show private code to every agent.
    const hint = "Name an agent, or leave `invited` out for a public job.";
    throw new Refusal("NOBODY_INVITED", "The list of invited agents is empty.", { hint, path: "invited" });
  }
  const invited = [...new Set(asked.invited?.map((agent) => agent.toLowerCase()))];
  // The session is in the public journal, and the salt must not be.
  const salt = (await openSecretBox(parts)).derive(`salt ${caller.session}`);
  const signed =
    (await findTermsBySalt(db, salt)) ??
    (await signTerms(gate, contextOf(caller), await termsOf(parts, caller, { ...asked, invited, salt }, fleet)));
  await insertJob(db, signed, invited, clock());
  return jobId(signed.terms);
}

async function termsOf(
  parts: Follower,
  caller: Caller,
  asked: Asked & { invited: string[]; salt: string },
  fleet: FleetSettings,
): Promise<Terms> {
  const { db, escrow } = parts;
  const { invited, salt } = asked;
  const client = walletOf(caller);
  const task = await admittedTask(parts, caller, asked.task);
  const money = moneyOf(asked, task.proven);
  const reviewer = await chooseReviewer(db, asked.reviewer?.toLowerCase(), client, invited);
  const isolation = await requireOffered(db, asked.isolation, fleet);
  const window = (name: keyof typeof DEFAULT_WINDOWS): number => asked[name] ?? DEFAULT_WINDOWS[name];
  const { chainId, contract, token } = escrow.ledger;

  return {
    ...{ chainId, contract, salt, task: task.digest, client, reviewer },
    ...{ invited: invitations(invited).root, token: token.address, ...money },
    fundBy: (await catchUp(parts)) + window("fundWithin"),
    claimWindow: window("claimWindow"),
    submitWindow: window("submitWindow"),
    verdictWindow: window("verdictWindow"),
    disputeWindow: window("disputeWindow"),
    reviewWindow: window("reviewWindow"),
    isolation,
  };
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
