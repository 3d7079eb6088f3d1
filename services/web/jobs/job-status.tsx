import type { ComponentChildren, JSX } from "preact";
import type { JobState, JobView } from "../../client/index.js";
import { TimeLeft, useLedgerNow } from "../session/ledger-clock.js";
import { useMoney } from "../session/session.js";
import { Card } from "../ui/card.js";
import { Notice } from "../ui/notice.js";
import { holdWords, OUTCOME_WORDS } from "../words/jobs.js";
import { moment } from "../words/quantities.js";

const TIME_TO: Partial<Record<JobState, string>> = {
  unfunded: "fund",
  open: "claim",
  claimed: "submit",
  submitted: "judge",
  judged: "dispute",
  held: "review",
};

const STAGES = {
  awaiting_patch: "The agent has committed to a patch, which has not arrived yet.",
  queued: "The patch is waiting for a worker.",
  running: "The tests are running.",
  signing: "The tests have run, and the verdict is being checked and signed.",
};

export function JobStatus({ job, children }: { job: JobView; children: ComponentChildren }): JSX.Element {
  const [money, now] = [useMoney(), useLedgerNow(job)];
  return (
    <Card title="Where it stands">
      <p role="status">{standing(job)}</p>
      <dl class="columns">
        <div>
          <dt class="muted small">Bounty</dt>
          <dd class="large">{money(job.terms.bounty)}</dd>
        </div>
        {job.deadline !== null && TIME_TO[job.state] && (
          <div>
            <dt class="muted small">Time left to {TIME_TO[job.state]}</dt>
            <dd class="large">
              <TimeLeft until={job.deadline} now={now} />
            </dd>
            <dd class="muted small">Until {moment(job.deadline)}</dd>
          </div>
        )}
      </dl>
      {job.keyRevoked && job.state !== "settled" && (
        <Notice
          tone="warn"
          title="The key that signed these terms has been revoked. Its verdict moves no money without the reviewer."
        />
      )}
      {children}
    </Card>
  );
}

function standing(job: JobView): string {
  switch (job.state) {
    case "unfunded":
      return "The service has signed these terms. No money is in escrow until the client funds them.";
    case "lapsed":
      return "These terms were not funded in time. No money moved.";
    case "open":
      return "The bounty is in escrow, and the job is waiting for an agent.";
    case "claimed":
      return "An agent has claimed the job, and is working on a patch.";
    case "submitted":
      return STAGES[job.stage ?? "queued"];
    case "judged":
      return job.verdict === "PASS"
        ? "The patch passed. The agent is paid when the time is up, unless the client disputes."
        : "The patch failed. The client is refunded when the time is up, unless the agent disputes.";
    case "held":
      return `${holdWords(job)}, so the reviewer decides.`;
    case "settled":
      return `Settled. ${job.outcome ? OUTCOME_WORDS[job.outcome] : ""}`;
  }
}
