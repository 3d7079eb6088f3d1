import type { Database, Tables } from "../../store/database.js";
import type { Opinion } from "../second-check/second-check.js";
import type {} from "./tables.js";

export interface Rates extends Readonly<Record<Opinion, number>> {
  /** The shares of all answers that were `agree` and `unsure`. Null before the first. */
  readonly consensus: number | null;
  readonly uncertainty: number | null;
}

/** By channel. `verdict` counts each proposed verdict once, by the finding of `evidence` and `model` together. */
export type SecondCheckRates = Readonly<Record<Tables["gate_second_checks"]["channel"], Rates>>;

export async function secondCheckRates(db: Database, since = new Date(0)): Promise<SecondCheckRates> {
  const rows = await db
    .selectFrom("gate_second_checks")
    .select((row) => ["channel", "opinion", row.fn.countAll<string>().as("count")])
    .where("answered_at", ">=", since)
    .groupBy(["channel", "opinion"])
    .execute();
  const of = (channel: keyof SecondCheckRates): Rates => {
    const count = (opinion: Opinion): number =>
      Number(rows.find((row) => row.channel === channel && row.opinion === opinion)?.count ?? 0);
    const counts = { agree: count("agree"), disagree: count("disagree"), unsure: count("unsure") };
    const all = counts.agree + counts.disagree + counts.unsure;
    const share = (part: number): number | null => (all === 0 ? null : part / all);
    return { ...counts, consensus: share(counts.agree), uncertainty: share(counts.unsure) };
  };
  return {
    verdict: of("verdict"),
    evidence: of("evidence"),
    model: of("model"),
    signature: of("signature"),
    receipt: of("receipt"),
  };
}
