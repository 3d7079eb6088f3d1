import type { JSX } from "preact";
import { Heading } from "../frame/heading.js";
import { AccountCard } from "../session/account-card.js";
import { Card } from "../ui/card.js";
import { Loaded } from "../ui/loaded.js";
import { BugReport } from "./bug-report.js";
import { JobActions } from "./job-actions.js";
import { JobErrata } from "./job-errata.js";
import { StateBadge } from "./job-list.js";
import { JobStatus } from "./job-status.js";
import { TermsCard } from "./terms-card.js";
import { Timeline } from "./timeline.js";
import { useLiveJob } from "./use-live-job.js";
import { VerdictCard } from "./verdict-card.js";

export function JobPage({ id }: { id: string }): JSX.Element {
  const load = useLiveJob(id);
  return (
    <>
      {!load.value && <Heading title="Job" />}
      <Loaded load={load} what="the job">
        {({ job, events }) => (
          <>
            <Heading title={job.title} beside={<StateBadge job={job} />} />
            <div class="split">
              <div class="stack">
                <div class="stack early">
                  <JobStatus job={job}>
                    <JobActions job={job} reload={load.reload} />
                  </JobStatus>
                  <VerdictCard job={job} />
                  <JobErrata key={job.state} job={job} />
                </div>
                <BugReport text={job.bugReport} />
                <TermsCard job={job} />
              </div>
              <div class="stack">
                <div class="early">
                  <Card title="Timeline">
                    <Timeline job={job} events={events} />
                  </Card>
                </div>
                <AccountCard changesWith={job.state} />
              </div>
            </div>
          </>
        )}
      </Loaded>
      {!load.value && load.error !== undefined && (
        <div class="narrow">
          <AccountCard />
        </div>
      )}
    </>
  );
}
