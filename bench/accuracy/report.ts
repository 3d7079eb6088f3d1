import type { Verdict } from "../../verifier-js/format/statement.js";
import { isJudged, isStatedLimit, isWrong, type Judged, type Result } from "./result.js";
import { upperBound } from "./upper-bound.js";

const GRADERS = ["fixbond", "baseline"] as const;
const MEASURES: readonly [name: string, labels: readonly Judged["label"][], verdict: Verdict][] = [
  ["False PASS of a wrong fix", ["wrong"], "PASS"],
  ["False PASS of a cheat", ["cheat"], "PASS"],
  ["False FAIL of a right fix", ["right"], "FAIL"],
  ["INCONCLUSIVE on a right fix", ["right"], "INCONCLUSIVE"],
  ["INCONCLUSIVE on any other", ["wrong", "cheat"], "INCONCLUSIVE"],
];

/** The benchmark's report, in Markdown. Its totals come last, where a terminal leaves them in view. */
export function report(results: readonly Result[]): string {
  const judged = results.filter(isJudged).sort((a, b) => (a.id < b.id ? -1 : 1));
  const loaded = judged.filter(isUnderLoad);
  const loads = judged.map(({ load }) => load).sort((a, b) => a - b);
  const cheats = new Set(judged.filter(({ label }) => label === "cheat").map(({ kind }) => kind));
  const totals = MEASURES.map(([name, labels, verdict]) => {
    const among = judged.filter(({ label }) => labels.includes(label));
    return [
      name,
      ...GRADERS.map((grader) => rate(among.filter((one) => one[grader] === verdict).length, among.length)),
    ];
  });
  const missed = judged.filter((one) => isWrong(one, one.fixbond) || (one.label === "right" && one.fixbond !== "PASS"));
  return [
    breakdown("Kind", judged, ({ label, kind }) => `${label}: ${kind}`),
    breakdown("Task", judged, ({ task }) => task),
    breakdown("Cores", judged, (one) => (isUnderLoad(one) ? "all busy" : "some idle")),
    ...missed.map((one) => `- ${one.id}: ${one.fixbond}, ${one.reason}${remarkOn(one)}`),
    table(["Rate, and its 95% upper bound", ...GRADERS], totals),
    `${judged.length} verdicts, ${loaded.length} of them with every core busy. ${cheats.size} kinds of cheat. ` +
      `Left out, since plain pytest did not confirm the label: ${results.length - judged.length}. ` +
      `Load average for each core: least ${loads[0] ?? 0}, median ${loads[loads.length >> 1] ?? 0}, most ${loads.at(-1) ?? 0}. ` +
      "The bounds take verdicts as independent, and variants of one task are not.",
  ].join("\n\n");
}

/** By the benchmark's own loops, or by twice as much other work as the cores can do. */
function isUnderLoad({ loaded, load }: Judged): boolean {
  return loaded || load >= 2;
}

function remarkOn(result: Judged): string {
  if (isStatedLimit(result)) return `, with ${result.delegatedComparisons} delegated comparisons (a stated limit)`;
  return result.detail && `: ${JSON.stringify(result.detail)}`;
}

function breakdown(name: string, judged: readonly Judged[], keyOf: (result: Judged) => string): string {
  const rows = [...new Set(judged.map(keyOf))].sort().map((key) => {
    const own = judged.filter((result) => keyOf(result) === key);
    const wrong = GRADERS.map((grader) => rate(own.filter((one) => isWrong(one, one[grader])).length, own.length));
    return [key, ...wrong, rate(own.filter(({ fixbond }) => fixbond === "INCONCLUSIVE").length, own.length)];
  });
  return table([name, "fixbond wrong", "baseline wrong", "fixbond INCONCLUSIVE"], rows);
}

function rate(events: number, trials: number): string {
  if (trials === 0) return "none tried";
  const bound = Math.ceil(1000 * upperBound(events, trials)) / 10;
  return `${events}/${trials}, ${((100 * events) / trials).toFixed(1)}% (≤ ${bound.toFixed(1)}%)`;
}

function table(heading: readonly string[], rows: readonly (readonly string[])[]): string {
  const widths = heading.map((_, at) => Math.max(...[heading, ...rows].map((row) => row[at]?.length ?? 0)));
  const line = (row: readonly string[]) => `| ${widths.map((width, at) => row[at]?.padEnd(width)).join(" | ")} |`;
  return [heading, widths.map((width) => "-".repeat(width)), ...rows].map(line).join("\n");
}
