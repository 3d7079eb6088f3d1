// What happens to each job, and who may know what as it does. Written from docs/jobs.md, not from the service's rules.

/** An `invitee` is invited to the invited jobs and claims none. `worker` is not the one that does the work. */
export const CALLERS = [
  ...["anonymous", "owner", "otherClient", "agent", "invitee", "otherAgent"],
  ...["reviewer", "otherReviewer", "operator", "worker"],
] as const;
export type Who = (typeof CALLERS)[number];

export const STAGES = [
  ...["screening", "unfunded", "open", "claimed", "queued", "running"],
  ...["judged", "disputed", "settled", "erased"],
] as const;
export type Stage = (typeof STAGES)[number];

export const AUDIENCES = ["public", "invited"] as const;
export type Audience = (typeof AUDIENCES)[number];

export interface Plot {
  readonly name: string;
  readonly audience: Audience;
  readonly verdict: "PASS" | "FAIL" | "INCONCLUSIVE";
  readonly disputer?: "owner" | "agent";
  readonly decision?: "pay" | "refund" | "unwind";
}

export const PLOTS: readonly Plot[] = [
  { name: "paid", audience: "public", verdict: "PASS" },
  { name: "upheld", audience: "public", verdict: "FAIL", disputer: "agent", decision: "refund" },
  { name: "unwound", audience: "public", verdict: "INCONCLUSIVE", decision: "unwind" },
  { name: "overturned", audience: "invited", verdict: "PASS", disputer: "owner", decision: "refund" },
  { name: "refunded", audience: "invited", verdict: "FAIL" },
  { name: "rescued", audience: "invited", verdict: "INCONCLUSIVE", decision: "pay" },
];

export const since = (stage: Stage, first: Stage): boolean => STAGES.indexOf(stage) >= STAGES.indexOf(first);

export function stateOf({ verdict, disputer }: Plot, stage: Stage): string {
  if (since(stage, "settled")) return "settled";
  if (stage === "queued" || stage === "running") return "submitted";
  if (!since(stage, "judged")) return stage;
  return verdict === "INCONCLUSIVE" || (stage === "disputed" && disputer) ? "held" : "judged";
}

export function seesJob(who: Who, audience: Audience, stage: Stage): boolean {
  if (who === "owner" || who === "operator") return true;
  return since(stage, "open") && (audience === "public" || ["agent", "invitee", "reviewer"].includes(who));
}

export function mayClaim(who: Who, audience: Audience, stage: Stage): boolean {
  return stage === "open" && ["agent", "invitee", "otherAgent"].includes(who) && seesJob(who, audience, stage);
}

export function isDelivered({ verdict, decision }: Plot, stage: Stage): boolean {
  return (verdict === "PASS" && since(stage, "judged")) || (decision === "pay" && since(stage, "settled"));
}

/** Whether an answer to this caller at this stage may hold the marker. */
export function mayKnow(who: Who, name: string, stage: Stage): boolean {
  const [subject, part] = name.split("_") as [string, string];
  const reviews = (plots: readonly Plot[]) => who === "reviewer" && plots.some((one) => stateOf(one, stage) === "held");
  // The owner sends this at each stage, in a task that is refused for it.
  if (name === "hidden_setting") return who === "owner";
  if (subject === "hidden") return stage !== "erased" && (who === "owner" || reviews(PLOTS));

  if (subject === "public" || subject === "invited") {
    if (part === "title") return seesJob(who, subject, stage);
    if (stage === "erased") return false;
    if (part === "report") return seesJob(who, subject, stage);
    const works = mayClaim(who, subject, stage) || (who === "agent" && since(stage, "claimed"));
    return who === "owner" || works || reviews(PLOTS.filter(({ audience }) => audience === subject));
  }

  const plot = PLOTS.find((one) => one.name === subject)!;
  const hasFix = who === "owner" && isDelivered(plot, stage);
  if (part === "words") return who === "agent" || who === "reviewer" || hasFix;
  if (part === "statement") return reviews([plot]);
  // The receipt of a PASS lists the files that were set aside.
  if (part === "aside" && plot.verdict === "PASS" && since(stage, "judged")) return seesJob(who, plot.audience, stage);
  if (stage === "erased") return false;
  if (part === "aside") return who === "agent" || reviews([plot]);
  if (part === "content" || part === "path") return hasFix || reviews([plot]);
  // What a candidate prints or raises goes to nobody: it can carry the hidden inputs one way, and the patch the other.
  return false;
}
