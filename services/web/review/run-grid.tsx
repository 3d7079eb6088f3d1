import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { HoldView } from "../../client/index.js";
import { Card } from "../ui/card.js";
import { TestName } from "../ui/test-name.js";
import { counted } from "../words/quantities.js";
import { TEST_SETS } from "../words/verdicts.js";
import { type Cell, type GridRow, gridRows, type Run, treesOf } from "./grid-rows.js";

const AT_ONCE = 300;

const CELLS: Record<Cell, readonly [sign: string, tone: string, words: string]> = {
  passed: ["✓", "good", "passed"],
  failed: ["✕", "bad", "failed"],
  untrusted: ["?", "warn", "made an untrusted comparison"],
  skipped: ["S", "warn", "skipped"],
  missing: ["–", "plain", "did not run"],
};

const ENDINGS: Record<Exclude<Run["ending"], "completed">, string> = {
  crashed: "crashed",
  time_limit: "ran out of time",
  memory_limit: "ran out of memory",
  sandbox_fault: "lost its sandbox",
};

export function RunGrid({ hold }: { hold: HoldView }): JSX.Element {
  const rows = useMemo(() => gridRows(hold).toSorted((a, b) => Number(b.notable) - Number(a.notable)), [hold]);
  const notable = rows.filter((row) => row.notable).length;
  const [shown, setShown] = useState(Math.min(notable, AT_ONCE));
  const trees = treesOf(hold.runs);
  const used = new Set(rows.flatMap(({ cells }) => cells.flat()));
  return (
    <Card title="Tests by runs">
      <table class="runs" aria-label="Tests by runs">
        <thead>
          <tr>
            <th scope="col">Test</th>
            {trees.map(([name]) => (
              <th scope="col">{name}</th>
            ))}
          </tr>
        </thead>
        {TEST_SETS.map(([, set]) => {
          const ofSet = rows.slice(0, shown).filter((row) => row.set === set);
          return (
            ofSet.length > 0 && (
              <tbody>
                <tr class="group">
                  <th scope="rowgroup" colSpan={trees.length + 1}>
                    {set}
                  </th>
                </tr>
                {ofSet.map((row) => rowOf(row, trees))}
              </tbody>
            )
          );
        })}
      </table>
      {shown < rows.length && (
        <p class="row small">
          {counted(rows.length - shown, "more test")}
          {shown >= notable && " passed in every run"}.
          <button type="button" class="quiet" onClick={() => setShown(shown + AT_ONCE)}>
            Show more tests
          </button>
        </p>
      )}
      {trees.map(([name, runs]) =>
        runs.map(
          ({ ending }, index) =>
            ending !== "completed" && (
              <p class="small">
                <strong>
                  {name} run {index + 1}
                </strong>{" "}
                {ENDINGS[ending]}.
              </p>
            ),
        ),
      )}
      <p class="row muted small">
        {[...used].map((cell) => (
          <span>
            <span class={`cell ${CELLS[cell][1]}`} aria-hidden="true">
              {CELLS[cell][0]}
            </span>{" "}
            {CELLS[cell][2]}
          </span>
        ))}
        <span>Base is the buggy code, reference the known fix, and candidate the agent's patch.</span>
      </p>
    </Card>
  );
}

function rowOf({ test, cells }: GridRow, trees: ReturnType<typeof treesOf>): JSX.Element {
  return (
    <tr>
      <th scope="row">
        <TestName id={test} />
      </th>
      {cells.map((runs, tree) => (
        <td data-label={trees[tree]?.[0]}>
          <div class="cells">
            {runs.length === 0 && <span class="muted">none</span>}
            {runs.map((cell, index) => {
              const [sign, tone, words] = CELLS[cell];
              return (
                <span class={`cell ${tone}`} role="img" aria-label={`Run ${index + 1} ${words}`}>
                  {sign}
                </span>
              );
            })}
          </div>
        </td>
      ))}
    </tr>
  );
}
