import type { JSX } from "preact";
import type { TrustView } from "../../client/index.js";
import { Empty } from "../ui/card.js";
import { ListTable } from "../ui/list-table.js";
import { day, number } from "../words/quantities.js";

export const SERIES = [
  ["pass", "PASS"],
  ["fail", "FAIL"],
  ["inconclusive", "INCONCLUSIVE"],
  ["holds", "Holds"],
  ["disputes", "Disputes"],
  ["overturns", "Overturns"],
] as const;

type Series = (typeof SERIES)[number];
type Day = TrustView["days"][number];

const DAY_MS = 86_400_000;
const FEWEST_DAYS = 14;
const [TOP, HEIGHT] = [18, 130];

export function DailyCharts({ trust }: { trust: TrustView }): JSX.Element {
  if (trust.days.length === 0)
    return <Empty title="Nothing to chart">No verdict has been posted in the last 90 days.</Empty>;
  const counts = Object.fromEntries(SERIES.map(([key, name]) => [name, (row: Day) => number(row[key])]));
  return (
    <>
      <div class="columns charts">
        <Chart title="Verdicts" trust={trust} series={SERIES.slice(0, 3)} stacked />
        {/* A dispute is also a hold, so these are not stacked. */}
        <Chart title="Reviews" trust={trust} series={SERIES.slice(3)} />
      </div>
      <details>
        <summary>The same as a table</summary>
        <ListTable
          label="Counts by day"
          rows={trust.days.toReversed()}
          columns={{ "Day (UTC)": (row) => day(row.day), ...counts }}
        />
      </details>
    </>
  );
}

function Chart({
  title,
  trust: { days, asOf },
  series,
  stacked,
}: {
  title: string;
  trust: TrustView;
  series: Series[];
  stacked?: boolean;
}): JSX.Element {
  const times = days.map((row) => Date.parse(row.day));
  const last = Math.max(Date.parse(asOf.slice(0, 10)), ...times);
  const first = Math.min(last - (FEWEST_DAYS - 1) * DAY_MS, ...times);
  const slot = 100 / ((last - first) / DAY_MS + 1);
  const sum = (row: Day, some: Series[]): number => some.reduce((total, [key]) => total + row[key], 0);
  const most = Math.max(1, ...days.flatMap((row) => (stacked ? sum(row, series) : series.map(([key]) => row[key]))));
  const width = (0.8 * slot) / (stacked ? 1 : series.length);
  const style = (one: Series): string => `series-${SERIES.indexOf(one)}`;

  const bars = days.flatMap((row) =>
    series.map((one, index) => {
      const [key, name] = one;
      const x = ((Date.parse(row.day) - first) / DAY_MS + 0.1) * slot + (stacked ? 0 : index * width);
      const top = stacked ? sum(row, series.slice(0, index + 1)) : row[key];
      return (
        row[key] > 0 && (
          <rect
            class={style(one)}
            x={`${x}%`}
            width={`${width}%`}
            y={TOP + HEIGHT * (1 - top / most)}
            height={(HEIGHT * row[key]) / most}
          >
            <title>{`${day(row.day)}, ${name}: ${number(row[key])}`}</title>
          </rect>
        )
      );
    }),
  );
  return (
    <figure class="stack tight">
      <figcaption class="row small">
        <strong>{title}</strong>
        {series.map((one) => (
          <span>
            <svg width="10" height="10" aria-hidden="true">
              <rect class={style(one)} width="10" height="10" rx="2" />
            </svg>{" "}
            {one[1]}
          </span>
        ))}
      </figcaption>
      <svg
        class="chart"
        height={TOP + HEIGHT + 20}
        role="img"
        aria-label={`${title} on each day from ${day(first)} to ${day(last)}. The table below has the numbers.`}
      >
        <text y={TOP - 5}>{number(most)} a day</text>
        {[TOP, TOP + HEIGHT].map((y) => (
          <line x2="100%" y1={y} y2={y} />
        ))}
        {bars}
        <text y={TOP + HEIGHT + 16}>{day(first)}</text>
        <text x="100%" y={TOP + HEIGHT + 16} text-anchor="end">
          {day(last)}
        </text>
      </svg>
    </figure>
  );
}
