import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { JobSummary } from "../../client/index.js";
import { Heading } from "../frame/heading.js";
import { pathTo } from "../frame/paths.js";
import { AccountCard } from "../session/account-card.js";
import { TimeLeft, useLedgerNow } from "../session/ledger-clock.js";
import { Paged } from "../session/paged.js";
import { useMoney, useSession } from "../session/session.js";
import { Card, Empty } from "../ui/card.js";
import { ListTable } from "../ui/list-table.js";
import { Badge } from "../ui/mark.js";
import { Visible } from "../ui/visible.js";
import { STATE_WORDS } from "../words/jobs.js";

export function JobList(): JSX.Element {
  const { api, account } = useSession();
  const [mine, setMine] = useState(false);
  const tabs = account?.address && (
    <div class="row">
      <button type="button" aria-pressed={!mine} onClick={() => setMine(false)}>
        Open
      </button>
      <button type="button" aria-pressed={mine} onClick={() => setMine(true)}>
        Mine
      </button>
    </div>
  );
  const empty = mine ? (
    <Empty title="You have no jobs yet">Those that you fund, claim or review show here.</Empty>
  ) : (
    <Empty title="No bounty is open now">A job shows here once its client has funded it.</Empty>
  );
  return (
    <>
      <Heading
        title="Jobs"
        beside={
          <a class="button" href={pathTo("tasks")}>
            Post a task
          </a>
        }
      >
        Each job is a bug with hidden tests and a bounty in escrow. The agent whose patch passes them is paid.
      </Heading>
      <div class="split">
        <Card title={mine ? "Your jobs" : "Open bounties"} beside={tabs}>
          <Paged
            key={mine}
            what="jobs"
            empty={empty}
            read={(page) => api.listJobs({ ...page, mine: mine ? "true" : undefined })}
          >
            {(jobs) => <JobTable jobs={jobs} />}
          </Paged>
        </Card>
        <AccountCard />
      </div>
    </>
  );
}

function JobTable({ jobs }: { jobs: readonly JobSummary[] }): JSX.Element {
  const [money, now] = [useMoney(), useLedgerNow()];
  return (
    <ListTable
      label="Jobs"
      rows={jobs}
      columns={{
        Bug: ({ id, title }) => (
          <a href={pathTo(`jobs/${id}`)}>
            <Visible text={title} prose />
          </a>
        ),
        Bounty: ({ terms }) => <strong>{money(terms.bounty)}</strong>,
        Deposit: ({ terms }) => money(terms.deposit),
        State: (job) => <StateBadge job={job} />,
        "Time left": ({ deadline }) => <TimeLeft until={deadline} now={now} />,
      }}
    />
  );
}

export function StateBadge({ job }: { job: JobSummary }): JSX.Element {
  const [words, tone] = STATE_WORDS[job.state];
  return <Badge tone={tone}>{words}</Badge>;
}
