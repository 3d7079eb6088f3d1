import { sql } from "kysely";
import { expect, test } from "vitest";
import { erratumHandlers } from "../../../services/api/handlers/erratum-handlers.js";
import type { Caller } from "../../../services/jobs/caller.js";
import { errataFile, listErrata } from "../../../services/jobs/errata/list-errata.js";
import { reportContradiction } from "../../../services/jobs/errata/report-contradiction.js";
import { reportOverturns } from "../../../services/jobs/errata/report-overturns.js";
import { readEntries } from "../../../services/journal/read-entries.js";
import { latestCheckpoint } from "../../../services/journal/stored-checkpoints.js";
import { changeList } from "../../../services/signing/keys/change-list.js";
import { type ErrataFilter, newErratum } from "../../../services/wire/erratum.js";
import { type Verified, verifyReceipt } from "../../../verifier-js/index.js";
import { formatNote } from "../../../verifier-js/journal/signed-note.js";
import { MARKER, RIGHT, WRONG } from "../../gate/small-task.js";
import { AS, refusalOf } from "../../gate/world.js";
import { client, operator } from "../job-world.js";
import type { Scene } from "./moves.js";

const WORDS = { happened: "A worker lied.", why: "Its disk was failing.", changed: "It was replaced." };
const FLAKY = { reason: "TEST_FLAKY", tests: 2, frozen: 1 } as const;

export function errataTests(w: Scene): void {
  const listed = async (filter: ErrataFilter) => (await listErrata(w.parts, { ...filter, limit: 100 })).items;
  const add = (body: object, caller: Caller = operator) =>
    erratumHandlers(w.parts).addErratum({ caller, body: newErratum.parse({ ...WORDS, ...body }) } as never);
  const newTask = async () => (await w.addTask()).digest;

  async function judged(patch: Buffer) {
    const { id, agent } = await w.ran(patch);
    await w.drive();
    const text = (await w.ask(agent, "getReceipt", id)).content as string;
    return { id, agent, text, receipt: (await w.view(id)).receipt! };
  }

  /** Runs the work with a gate that dies at its first query of that kind after it has stored an erratum. */
  async function dying(kind: string, work: () => Promise<unknown>): Promise<void> {
    let stored = false;
    w.hooks.beforeQuery = (found, node) => {
      const text = JSON.stringify(node);
      if (stored && found === "InsertQueryNode" && text.includes(kind)) throw new Error("Died.");
      stored ||= found === "InsertQueryNode" && text.includes("gate_errata");
    };
    await expect(work().finally(w.reset)).rejects.toThrow();
  }

  test("an overturn gets one erratum, across crashes and servers, and a confirmation gets none", async () => {
    const [overturned, confirmed] = [await judged(WRONG), await judged(WRONG)];
    for (const { id, agent } of [overturned, confirmed]) await w.ask(agent, "disputeJob", id);
    await w.decide(overturned.id, "pay", `test_${MARKER} asks too much.`);
    await w.decide(confirmed.id, "refund", "It is wrong.");

    await dying("journal_entries", () => reportOverturns(w.parts));
    expect(await listed({ receipt: overturned.receipt })).toEqual([]);
    await dying("journal_checkpoints", () => reportOverturns(w.parts));
    await Promise.all([reportOverturns(w.parts), reportOverturns(w.server())]);
    await add({ task: await newTask() });

    const errata = await errataFile(w.parts, {});
    expect(verifyReceipt(overturned.text, { root: w.root, errata })).toMatchObject({
      valid: true,
      verdict: "FAIL",
      errata: [
        {
          erratum: {
            ...{ source: "reviewer", reason: "VERDICT_OVERTURNED", job: overturned.id, receipt: overturned.receipt },
            happened: "The job's reviewer overturned its FAIL.",
            why: expect.stringMatching(/^A party disputed the verdict, and the reviewer decided to pay\./),
          },
        },
      ],
    });
    expect(verifyReceipt(confirmed.text, { root: w.root, errata })).toMatchObject({ valid: true, errata: [] });
    expect(errata).toMatch(/^[\n -~]+$/);
    expect(errata).not.toContain(MARKER);
    expect((await w.ask(overturned.agent, "getReceipt", overturned.id)).content).toBe(overturned.text);
  });

  test("a contradiction gets one erratum for its key, whatever a repeat says, and the key stays private", async () => {
    const [task, key] = [await newTask(), `test_${MARKER}`];
    const ids = await Promise.all(
      [1, 2, 3].map((tests) => reportContradiction(w.parts, { key, task, ...FLAKY, tests })),
    );
    const other = await reportContradiction(w.parts, { key: "another", task, ...FLAKY });
    expect((await listed({ task })).map(({ id }) => id)).toEqual([other.id, ...new Set(ids.map(({ id }) => id))]);
    expect(JSON.stringify([await listed({ task }), await readEntries(w.db)])).not.toContain(MARKER);

    const first = await listErrata(w.parts, { task, limit: 1 });
    expect(first.items[0]!.erratum).toMatchObject({
      job: null,
      receipt: null,
      happened: expect.stringContaining("2 of the task's tests"),
    });
    expect(await listErrata(w.parts, { task, limit: 1, cursor: first.next! })).toMatchObject({
      items: [ids[0]],
      next: null,
    });
    for (const change of [sql`update gate_errata set task = ''`, sql`delete from gate_errata`]) {
      await expect(change.execute(w.db)).rejects.toThrow(/append-only/);
    }
  });

  test("the gate signs no erratum about what it does not know, or in another's name", async () => {
    const [{ id: job }, task] = [await w.claimed(), await newTask()];
    const report = (about: object) => refusalOf(reportContradiction(w.parts, { key: "k", task, ...FLAKY, ...about }));
    expect(await report({ task: job })).toBe("TASK_UNKNOWN");
    expect(await report({ job })).toBe("RULES_BROKEN job_is_the_tasks");
    expect(await report({ happened: MARKER })).toBe("MATERIAL_MISMATCH");
    expect(await refusalOf(add({ task }, { ...operator, role: "service" } as never))).toBe(
      "RULES_BROKEN source_is_the_askers",
    );
    expect(await refusalOf(add({ task }, client))).toBe("ROLE_FORBIDDEN");
    expect(await refusalOf(add({ receipt: job }))).toBe("RECEIPT_NOT_FOUND");
    for (const about of [{}, { task, receipt: job }]) expect(await refusalOf(add(about))).toBe("REQUEST_INVALID");
    expect(await listed({ task })).toEqual([]);
  });

  test("an operator's erratum that names or quotes a hidden test is refused", async () => {
    const task = await newTask();
    for (const words of [{ happened: `test_${MARKER} was wrong.` }, { changed: "It had value.VALUE==2." }]) {
      expect(await refusalOf(add({ task, ...words, unchecked: true }))).toBe("ERRATUM_REVEALS_SECRET");
    }
    for (const why of ["", " \n", "x".repeat(1001), "\u001b[2J", "\u202eleft"]) {
      expect(newErratum.safeParse({ ...WORDS, task, why }).success).toBe(false);
    }
    expect(JSON.stringify(await readEntries(w.db))).not.toContain(MARKER);

    await w.gate.act({ type: "hidden_tests.erase", parameters: { task }, context: AS.client });
    expect(await refusalOf(add({ task }))).toBe("TASK_ERASED");
    const added = await add({ task, unchecked: true, why: " One\r\n\tline. " });
    expect(added.erratum).toMatchObject({ source: "operator", why: "One line." });
    expect((await add({ task, unchecked: true, why: "One line." })).id).toBe(added.id);
  });

  test("an erratum outlives the theft of its key only if the journal had it before", async () => {
    const [early, late] = [await judged(RIGHT), await judged(RIGHT)];
    const { id } = await add({ receipt: early.receipt });
    const { note } = (await latestCheckpoint(w.db))!;
    await add({ receipt: late.receipt });
    const { key } = verifyReceipt(early.text, { root: w.root }) as Verified;
    await changeList(w.home, { kind: "revoke", id: key.id, lastGood: formatNote(note) }, { now: new Date() });

    const verify = async ({ text, receipt }: typeof early) =>
      verifyReceipt(text, { root: w.root, errata: await errataFile(w.parts, { receipt }) });
    expect(await verify(early)).toMatchObject({ valid: true, errata: [{ id }] });
    expect(await verify(late)).toMatchObject({
      code: "ERRATUM_INVALID",
      message: expect.stringContaining("KEY_COMPROMISED"),
    });
  });
}
