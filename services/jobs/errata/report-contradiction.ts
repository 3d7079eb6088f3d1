import type { GroundsFrom } from "../../gate/errata/grounds.js";
import { issueErratum, type Occasion } from "../../gate/steps/issue-erratum.js";
import { AS_SERVICE } from "../context-of.js";
import type { Parts } from "../parts.js";

export type Contradiction = Occasion & Omit<GroundsFrom<"challenge">, "source">;

/** Makes the erratum for what the challenge pass found. It is safe to repeat, at once or after a crash. */
export function reportContradiction(
  parts: Pick<Parts, "db" | "gate">,
  { key, task, job, ...found }: Contradiction,
): Promise<{ id: string }> {
  return issueErratum(parts, AS_SERVICE, { key, task, job }, { source: "challenge", ...found });
}
