import type { Transaction } from "../../store/database.js";
import { conclude } from "../../verdict/challenge/conclude.js";
import type { Weighed } from "../../verdict/challenge/weigh-runs.js";
import type { Seal } from "../../verdict/screening/seal.js";
import type { CHALLENGE_ACTIONS } from "../actions/challenge-actions.js";
import { addObservations, beginBeliefs, subjectOfTest } from "../records/beliefs.js";
import { closeChallenge, endAttempts, findChallenge, type StoredChallenge } from "../records/challenges.js";
import { openPatch } from "../records/patches.js";
import { receiptPart } from "../records/receipts.js";
import { checkTests } from "../tasks/check-reports.js";
import { type Effects, nothing, present } from "./effect.js";

export const CHALLENGE_EFFECTS: Effects<keyof typeof CHALLENGE_ACTIONS> = {
  "challenge.run": {
    async begin({ clock, facts, context, parameters: { challenge, sandbox } }, tx) {
      await endAttempts(tx, challenge, clock());
      const attempt = { challenge, attempt: facts.challengeAttempts + 1, worker: context.actor, sandbox };
      await tx
        .insertInto("challenge_attempts")
        .values({ ...attempt, started_at: clock() })
        .execute();
      return undefined;
    },
    async finish({ db, tasks, facts, parameters }) {
      const { task, job, expected } = present(await findChallenge(db, parameters.challenge), "challenge");
      const granted = { attempt: facts.challengeAttempts + 1, expected, sealed: await tasks.open(task) };
      if (job === null) return { ...granted, patch: Buffer.alloc(0) };
      const { patch } = await receiptPart(db, job, "settlement");
      return { ...granted, patch: present(await openPatch(db, tasks, { task, job, patch }), "patch") };
    },
  },

  // The task's lock is held, so each verdict is either signed by now, and gets a correction, or meets the new tags.
  "challenge.report": {
    async begin({ tasks, clock, material, parameters }, tx) {
      const { runs } = present(material.challenged, "report");
      const challenge = present(await findChallenge(tx, parameters.challenge), "challenge");
      const seal = await tasks.within(tx).openSeal(challenge.task);
      checkTests(seal.tests, runs);
      const conclusion = conclude(seal, challenge.expected, runs);
      if (!(await closeChallenge(tx, challenge.id, conclusion, clock()))) return undefined;
      await observe(tx, challenge, seal, conclusion.weighed, clock());
      if (conclusion.result === "contradicted") await orderCorrections(tx, challenge);
      return undefined;
    },
    finish: nothing,
  },
};

async function observe(
  tx: Transaction,
  { id, task, job }: StoredChallenge,
  seal: Seal,
  weighed: readonly Weighed[],
  at: Date,
): Promise<void> {
  const noted = weighed.map(({ test, hashSeed, ...said }) => ({
    ...said,
    ...{ subject: job ?? subjectOfTest(seal, test), source: "challenge" as const, challenge: id, hash_seed: hashSeed },
  }));
  // A test that had no belief of its own until now was screened with the others.
  const screened = await tx
    .selectFrom("beliefs")
    .innerJoin("belief_observations as first", "first.belief", "beliefs.id")
    .select("first.observed_at")
    .where((row) => row.and({ task, claim: "tests_stable", source: "screening" }))
    .executeTakeFirstOrThrow();
  const firsts = noted
    .filter(({ claim }) => claim === "test_stable")
    .map(({ claim, subject }) => ({ claim, subject, source: "screening", stance: "agrees" }) as const);
  await beginBeliefs(tx, task, firsts, screened.observed_at);
  await addObservations(tx, task, noted, at);
}

/** The jobs that rest on the task's tests are those with a signed PASS or FAIL for which a patch ran. */
async function orderCorrections(tx: Transaction, { id: challenge, task, job }: StoredChallenge): Promise<void> {
  const signed = await tx
    .selectFrom("beliefs")
    .innerJoin("gate_settlements", "gate_settlements.job", "beliefs.subject")
    .select("job")
    .where((row) => row.and({ task, claim: "verdict_reproduces" }))
    .$if(job !== null, (all) => all.where("job", "=", job))
    .execute();
  for (const one of signed.length > 0 ? signed : [{ job: null }]) {
    const insert = tx.insertInto("corrections").values({ challenge, job: one.job });
    await insert.execute();
  }
}
