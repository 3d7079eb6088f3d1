import type { JSX } from "preact";
import type { Client, TrustView } from "../../client/index.js";
import { Heading } from "../frame/heading.js";
import { pathTo } from "../frame/paths.js";
import { Card, Empty } from "../ui/card.js";
import { Hex } from "../ui/copy.js";
import { ListTable } from "../ui/list-table.js";
import { Loaded, useLoad } from "../ui/loaded.js";
import { Badge } from "../ui/mark.js";
import { OUTCOME_NAMES } from "../words/jobs.js";
import { day, moment, number, percent } from "../words/quantities.js";
import { VERDICT_TONES } from "../words/verdicts.js";
import { DailyCharts, SERIES } from "./daily-charts.js";
import { ErrataCard } from "./errata-card.js";
import { Limits } from "./limits.js";

const CHANNELS: Partial<Record<string, string>> = {
  verdict: "The verdict as a whole",
  evidence: "The evidence",
  model: "The patch, by a language model",
  signature: "The signature",
  receipt: "The finished receipt",
};

export function TrustPage({ api }: { api: Client }): JSX.Element {
  const load = useLoad(
    (signal) => api.getTrust({ signal }),
    () => 30_000,
  );
  return (
    <>
      <Heading title="How far to trust fixbond">
        This service's own record, counted from what it has stored, with its mistakes and its limits.
      </Heading>
      <Loaded load={load} what="the counts">
        {(trust) => (
          <>
            <Totals trust={trust} />
            <Card title="Day by day" beside={<AsOf trust={trust} />}>
              <DailyCharts trust={trust} />
            </Card>
            <SecondCheck trust={trust} />
            <WrongVerdicts trust={trust} />
          </>
        )}
      </Loaded>
      <ErrataCard api={api} />
      <Limits />
    </>
  );
}

function AsOf({ trust: { asOf } }: { trust: TrustView }): JSX.Element {
  return (
    <span class="muted small">
      As of <time dateTime={asOf}>{moment(asOf)}</time>
    </span>
  );
}

function Totals({ trust }: { trust: TrustView }): JSX.Element {
  return (
    <Card title={trust.since ? `Since ${day(trust.since)}` : "So far"} beside={<AsOf trust={trust} />}>
      <dl class="tiles">
        {SERIES.map(([key, name]) => (
          <div>
            <dt>{name}</dt>
            <dd class="large">{number(trust.totals[key])}</dd>
          </div>
        ))}
      </dl>
    </Card>
  );
}

function SecondCheck({ trust }: { trust: TrustView }): JSX.Element {
  const rows = trust.secondCheck.filter(({ agree, disagree, unsure }) => agree + disagree + unsure > 0);
  const rate = (opinion: "agree" | "disagree" | "unsure") => (row: TrustView["secondCheck"][number]) => {
    const total = row.agree + row.disagree + row.unsure;
    return (
      <>
        <strong>{percent(row[opinion], total)}</strong>{" "}
        <span class="muted">
          {number(row[opinion])} of {number(total)}
        </span>
      </>
    );
  };
  return (
    <Card title="The second check" beside={<AsOf trust={trust} />}>
      <p class="muted small">
        A separate program decides each verdict again from the same evidence. Unless it agrees, the job is held for a
        person.
      </p>
      {rows.length === 0 ? (
        <Empty title="No second check yet">It runs before each verdict is signed.</Empty>
      ) : (
        <ListTable
          label="The second check"
          rows={rows}
          columns={{
            Checked: ({ channel }) => CHANNELS[channel] ?? channel,
            Consensus: rate("agree"),
            Disagreement: rate("disagree"),
            Uncertainty: rate("unsure"),
          }}
        />
      )}
    </Card>
  );
}

function WrongVerdicts({ trust }: { trust: TrustView }): JSX.Element {
  return (
    <Card title="Wrong verdicts" beside={<AsOf trust={trust} />}>
      <p class="muted small">
        Each PASS or FAIL that a reviewer overturned. A wrong verdict that nobody questioned does not show here.
      </p>
      {trust.wrongVerdicts.length === 0 ? (
        <Empty title="None is known">No reviewer has overturned a verdict.</Empty>
      ) : (
        <ListTable
          label="Wrong verdicts"
          rows={trust.wrongVerdicts}
          columns={{
            Job: ({ job }) => <a href={pathTo(`jobs/${job}`)}>Job {job.slice(0, 12)}</a>,
            Verdict: ({ verdict }) => <Badge tone={VERDICT_TONES[verdict]}>{verdict}</Badge>,
            Decision: ({ outcome }) => OUTCOME_NAMES[outcome],
            Receipt: ({ receipt }) => <Hex value={receipt} what="the receipt's id" />,
            Overturned: ({ at }) => moment(at),
          }}
        />
      )}
    </Card>
  );
}
