import type { HoldView } from "../../client/index.js";
import { TEST_SETS } from "../words/verdicts.js";

export type Run = HoldView["runs"]["base"][number];
export type Cell = "passed" | "failed" | "skipped" | "untrusted" | "missing";

export interface GridRow {
  readonly set: string;
  readonly test: string;
  /** For each tree, a cell for each of its runs. */
  readonly cells: readonly (readonly Cell[])[];
  /** Whether it says more than that a regression test passed everywhere. */
  readonly notable: boolean;
}

export function treesOf({
  base,
  reference,
  candidate,
  control,
}: HoldView["runs"]): [name: string, runs: readonly Run[]][] {
  const trees: [string, readonly Run[]][] = [
    ["Base", base],
    ["Reference", reference],
    ["Candidate", candidate],
  ];
  return control ? [...trees, ["Control", [control]]] : trees;
}

export function gridRows({ tests, runs }: Pick<HoldView, "tests" | "runs">): GridRow[] {
  const trees = treesOf(runs).map(([, ofTree]) => ofTree.map(cellsOf));
  return TEST_SETS.flatMap(([key, set]) =>
    tests[key].map((test) => {
      const cells = trees.map((tree) => tree.map((run) => run.get(test) ?? "missing"));
      return { set, test, cells, notable: key === "hidden" || cells.flat().some((cell) => cell !== "passed") };
    }),
  );
}

function cellsOf({ tests }: Run): Map<string, Cell> {
  return new Map(tests.map(({ id, outcome, declined, doubted }) => [id, declined || doubted ? "untrusted" : outcome]));
}
