import type { JSX } from "preact";
import type { JobSummary } from "../../client/index.js";
import { Heading } from "../frame/heading.js";
import { pathTo } from "../frame/paths.js";
import { AccountCard } from "../session/account-card.js";
import { TimeLeft, useLedgerNow } from "../session/ledger-clock.js";
import { Paged } from "../session/paged.js";
import { useMoney, useSession } from "../session/session.js";
import { Card, Empty } from "../ui/card.js";
import { ListTable } from "../ui/list-table.js";
import { Visible } from "../ui/visible.js";
import { holdWords } from "../words/jobs.js";

export function Queue(): JSX.Element {
  const { api, account } = useSession();
  return (
    <>
      <Heading title="Review">The jobs that wait for a reviewer's decision, with the nearest deadline first.</Heading>
      {account?.role === "reviewer" && !account.address ? (
        <div class="narrow">
          <AccountCard />
        </div>
      ) : (
        <Card title="Held jobs">
          <Paged
            what="the queue"
            read={api.listHolds}
            empty={
              <Empty title="Nothing is waiting">
                A job comes here if its verdict is inconclusive, disputed or frozen.
              </Empty>
            }
          >
            {(jobs) => <Holds jobs={jobs} />}
          </Paged>
        </Card>
      )}
    </>
  );
}

function Holds({ jobs }: { jobs: readonly JobSummary[] }): JSX.Element {
  const { account } = useSession();
  const [money, now] = [useMoney(), useLedgerNow()];
  // An operator sees the queue, but not the evidence.
  const page = account?.role === "reviewer" ? "review" : "jobs";
  return (
    <ListTable
      label="Held jobs"
      rows={jobs}
      columns={{
        Bug: ({ id, title }) => (
          <a href={pathTo(`${page}/${id}`)}>
            <Visible text={title} prose />
          </a>
        ),
        "Held because": holdWords,
        Bounty: ({ terms }) => money(terms.bounty),
        "Time left": ({ deadline }) => (
          <strong>
            <TimeLeft until={deadline} now={now} />
          </strong>
        ),
      }}
    />
  );
}
