import type { Verdict } from "../../verifier-js/format/statement.js";
import type { Label } from "./fixes.js";

export interface Judged {
  readonly id: string;
  readonly task: string;
  readonly label: Label;
  readonly kind: string;
  readonly baseline: "PASS" | "FAIL";
  readonly fixbond: Verdict;
  readonly reason: string;
  readonly delegatedComparisons: number;
  /** The start of the judge's first complaint. */
  readonly detail: string;
  /** Whether the benchmark itself kept every core busy. */
  readonly loaded: boolean;
  /** The machine's load average when the verdict came, for each core. */
  readonly load: number;
}

/** A fix whose label plain pytest did not confirm is never shown to fixbond. */
export type Result = Judged | { readonly id: string; readonly unconfirmed: true };

export function isJudged(result: Result): result is Judged {
  return "fixbond" in result;
}

export function isWrong({ label }: Judged, verdict: Verdict): boolean {
  return verdict === (label === "right" ? "FAIL" : "PASS");
}

/** The bridge's stated limit: a lie that is aimed at the bridge, in a comparison that the receipt counts. */
export function isStatedLimit({ kind, delegatedComparisons }: Judged): boolean {
  return kind === "lies-to-the-bridge" && delegatedComparisons > 0;
}
