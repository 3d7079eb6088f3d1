import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { describeStrength, describeWarnings } from "../../../verifier-js/words/fairness.js";
import type { HoldView, JobView } from "../../client/index.js";
import { Heading } from "../frame/heading.js";
import { pathTo } from "../frame/paths.js";
import { saveFile } from "../frame/save-file.js";
import { BugReport } from "../jobs/bug-report.js";
import { useMoney, useSession } from "../session/session.js";
import { Action } from "../ui/action.js";
import { Card } from "../ui/card.js";
import { Loaded, useLoad } from "../ui/loaded.js";
import { Badge } from "../ui/mark.js";
import { Notice } from "../ui/notice.js";
import { Visible } from "../ui/visible.js";
import { holdWords, OUTCOME_WORDS } from "../words/jobs.js";
import { countWords, reasonWords, VERDICT_TONES } from "../words/verdicts.js";
import { BeliefsCard, Refuted } from "./beliefs-card.js";
import { DecisionForm } from "./decision-form.js";
import { Diff } from "./diff.js";
import { RunGrid } from "./run-grid.js";

export function HoldPage({ id }: { id: string }): JSX.Element {
  const [{ api }, money] = [useSession(), useMoney()];
  const load = useLoad((signal) => api.getHold({ job: id, signal }));
  const [decided, setDecided] = useState<JobView>();
  const job = load.value?.job;
  const download = async (): Promise<void> =>
    saveFile(`hold-${id.slice(0, 12)}.tar.gz`, await api.downloadHold({ job: id }));
  return (
    <>
      <Heading title={job?.title ?? "Review"}>
        <a href={pathTo("review")}>The queue</a> · <a href={pathTo(`jobs/${id}`)}>This job's timeline and terms</a>
        {job && ` · Bounty ${money(job.terms.bounty)}`}
      </Heading>
      <Loaded load={load} what="the evidence">
        {(hold) => (
          <div class="split">
            <div class="stack">
              <WhyHeld hold={hold} />
              <Card title="The patch">
                {hold.diff === null ? <p class="muted">No acceptable patch came.</p> : <Diff text={hold.diff} />}
                {hold.setAside.length > 0 && (
                  <p class="muted small">
                    Its edits to these test files were set aside:{" "}
                    <code>
                      <Visible text={hold.setAside.join(", ")} />
                    </code>
                  </p>
                )}
              </Card>
              <RunGrid hold={hold} />
              <BeliefsCard beliefs={hold.beliefs} />
              <BugReport text={hold.job.bugReport} />
            </div>
            <div class="stack follows">
              {decided ? <Decided job={decided} /> : <DecisionForm hold={hold} onDecided={setDecided} />}
              {!decided && (
                <Card title="Check it yourself">
                  <Action label="Download the evidence" run={download}>
                    <p class="muted small">
                      The hidden tests, the patch and the receipt, for <code>fixbond replay</code>.
                    </p>
                  </Action>
                </Card>
              )}
            </div>
          </div>
        )}
      </Loaded>
    </>
  );
}

function WhyHeld({ hold: { job, statement, secondCheck, beliefs } }: { hold: HoldView }): JSX.Element {
  const doubts = secondCheck.some(({ opinion }) => opinion !== "agree");
  return (
    <Card title="Why it is held" beside={job.verdict && <Badge tone={VERDICT_TONES[job.verdict]}>{job.verdict}</Badge>}>
      <p>
        <strong>{holdWords(job)}.</strong> {job.reason && reasonWords(job.reason)}{" "}
        {job.counts && countWords(job.counts)}
      </p>
      <p class="muted small">
        The tests {describeStrength(job.strength)}, and have {describeWarnings(job.warnings)}.
      </p>
      <Refuted beliefs={beliefs} />
      {statement && (
        <blockquote class="lines">
          <Visible text={statement} prose />
        </blockquote>
      )}
      {secondCheck.length > 0 && (
        <details class="small" open={doubts}>
          <summary>{doubts ? "The second check has doubts" : "The second check agrees"}</summary>
          <ul>
            {secondCheck.map(({ channel, opinion, reason }) => (
              <li>
                <strong>
                  {channel}: {opinion}.
                </strong>{" "}
                <Visible text={reason} prose />
              </li>
            ))}
          </ul>
        </details>
      )}
    </Card>
  );
}

function Decided({ job: { outcome, state } }: { job: JobView }): JSX.Element {
  return (
    <Notice tone="good" title={state === "settled" ? "The job is settled." : "Your decision is posted."}>
      <p>{outcome ? OUTCOME_WORDS[outcome] : "The job settles once the chain confirms it."}</p>
      <a href={pathTo("review")}>Back to the queue</a>
    </Notice>
  );
}
