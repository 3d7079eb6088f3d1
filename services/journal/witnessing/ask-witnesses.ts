import type { SignedCheckpoint } from "../../../verifier-js/journal/checkpoint.js";
import type { Database } from "../../store/database.js";
import { askWitness, type Reply } from "./ask-witness.js";
import type { WitnessAddress } from "./witness-addresses.js";
import { witnessStates } from "./witness-states.js";

/**
 * Sends a stored checkpoint to every witness at once, and records each answer, or its absence, as it comes.
 * Nothing that appends, signs or proves calls this, so no witness can delay an action. `signal` ends the wait.
 */
export async function askWitnesses(
  db: Database,
  checkpoint: SignedCheckpoint,
  witnesses: readonly WitnessAddress[],
  { clock, signal }: { clock: () => Date; signal: AbortSignal },
): Promise<void> {
  const states = await witnessStates(db, witnesses);
  await Promise.all(
    witnesses.map(async (witness, position) => {
      const reply = await askWitness(db, witness, checkpoint, states[position]?.cosignedSize ?? 0, signal);
      if (reply !== "overtaken") await record(db, witness.publicKey, checkpoint.size, reply, clock());
    }),
  );
}

async function record(
  db: Database,
  key: string,
  size: number,
  reply: Exclude<Reply, string>,
  now: Date,
): Promise<void> {
  if ("line" in reply) {
    await db
      .insertInto("journal_cosignatures")
      .values({ size, public_key: key, line: reply.line })
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
  const outcome =
    "line" in reply
      ? { asked_at: now, cosigned_size: size, cosigned_at: now, problem_code: null, problem: null }
      : { asked_at: now, problem_code: reply.problem.code, problem: reply.problem.message };
  await db
    .insertInto("journal_witnesses")
    .values({ public_key: key, ...outcome })
    .onConflict((conflict) => conflict.column("public_key").doUpdateSet(outcome))
    .execute();
}
