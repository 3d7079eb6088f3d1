import { type Isolation, LEAST_ISOLATION } from "../../../verifier-js/format/isolation.js";
import type { Context } from "../actions/actions.js";
import type { Gate, Results } from "../gate.js";
import type { StoredChallenge } from "../records/challenges.js";
import type { ChallengeReport } from "../tasks/interfaces.js";

type Named = Pick<StoredChallenge, "id" | "task">;

/** Gives a worker one attempt, whether or not an earlier one is still out. */
export function startChallenge(
  gate: Gate,
  context: Context,
  { id: challenge, task }: Named,
  sandbox: Isolation = LEAST_ISOLATION,
): Promise<Results["challenge.run"]> {
  return gate.act({ type: "challenge.run", parameters: { challenge, task, sandbox }, context });
}

/** The first report stands. A repeat changes nothing, and a later attempt's is denied. */
export function reportChallenge(
  gate: Gate,
  context: Context,
  { id: challenge, task, attempt }: Named & { readonly attempt: number },
  challenged: ChallengeReport,
): Promise<undefined> {
  const parameters = { challenge, task, sandbox: challenged.sandbox, attempt };
  return gate.act({ type: "challenge.report", parameters, context }, { challenged });
}
