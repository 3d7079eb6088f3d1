import type { JobView } from "../../wire/job.js";
import type { Caller } from "../caller.js";
import type { Parts } from "../parts.js";
import { MAY } from "./access.js";
import { bugReportOf } from "./bug-reports.js";
import { findDecision } from "./disputes.js";
import { invitedAgents, proofOfInvitation } from "./invitations.js";
import { summaryOf } from "./select-jobs.js";
import { submissionsLeft } from "./submissions-left.js";
import { type Reader, visibleJob } from "./visible-job.js";

/** The job as this caller may see it. It reads only the database. */
export async function viewJob(
  parts: Reader & Pick<Parts, "tasks" | "home">,
  caller: Caller | undefined,
  id: string,
): Promise<JobView> {
  const { db } = parts;
  const job = await visibleJob(parts, caller, id);
  const { now, signature, keyRevoked, finding, standing } = job;
  const bugReport = job.erased ? null : await bugReportOf(parts.tasks, job.task);
  const view: JobView = {
    ...summaryOf(job, job.approved_at !== null),
    ...{ now, bugReport, signature, keyRevoked, reason: finding?.reason ?? null, counts: finding?.counts ?? null },
  };

  if (!job.public && MAY.readInvited(standing)) view.invited = await invitedAgents(db, id);
  const decision = MAY.readDecision(standing, job) ? await findDecision(parts, job) : undefined;
  if (decision) view.decision = decision;
  if (caller?.address && (standing === "contender" || (standing === "agent" && job.state === "claimed"))) {
    view.submissionsLeft = await submissionsLeft(db, job, { agent: caller.address, actor: caller.name });
    if (!job.public) view.proof = await proofOfInvitation(db, id, caller.address);
  }
  return view;
}
