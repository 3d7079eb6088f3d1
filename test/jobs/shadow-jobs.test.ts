import { randomUUID } from "node:crypto";
import { sql } from "kysely";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { isInvited } from "../../services/escrow/invitations.js";
import { changeRoster, setAddressOfAccount } from "../../services/gate/records/people.js";
import { signTerms } from "../../services/gate/steps/open-job.js";
import type { Caller } from "../../services/jobs/caller.js";
import { catchUp } from "../../services/jobs/life/catch-up.js";
import { driveJob } from "../../services/jobs/life/drive-job.js";
import { watchUptime } from "../../services/jobs/life/uptime.js";
import { takeDueJob } from "../../services/jobs/life/leases.js";
import type { Parts } from "../../services/jobs/parts.js";
import { disputeStatement, keepDecision } from "../../services/jobs/records/disputes.js";
import { ledgerName } from "../../services/jobs/records/ledger-cursor.js";
import { listHeldJobs } from "../../services/jobs/records/list-jobs.js";
import { sha256 } from "../../services/verdict/tree/tree.js";
import type { JobEvent } from "../../services/wire/job.js";
import { decisionDigest, decisionOf } from "../../verifier-js/format/decision.js";
import { jobId } from "../../verifier-js/format/terms.js";
import { RIGHT, WRONG } from "../gate/small-task.js";
import { AS, refusalOf } from "../gate/world.js";
import { testWallet, wallets } from "../support/chain.js";
import { client, type JobWorld, openJobWorld, operator, reviewer } from "./job-world.js";

let w: JobWorld;
beforeAll(async () => void (w = await openJobWorld("shadow")), 300_000);
afterAll(() => w?.close());

const DAY = 86_400;
const pass = (seconds: number): Promise<void> => w.skip(seconds).then(() => w.drive());
const listed = async (caller: Caller | undefined, query: object = {}): Promise<string[]> =>
  (await w.ask(caller, "listJobs", undefined, { query: { limit: 100, ...query } })).items.map(({ id }) => id);
/** Another server: it shares the database and the ledger, and nothing in memory. */
const server = (changes: Partial<Parts> = {}): Parts => ({ ...w.parts, escrow: { ...w.escrow }, ...changes });

async function decide(id: string, outcome: "pay" | "refund", reasonText: string): Promise<void> {
  const { terms, receipt } = await w.view(id);
  const file = { job: id, receipt: receipt!, outcome, reasonText };
  const signature = await wallets.reviewer.signDigest(decisionDigest(terms, decisionOf(file)));
  await keepDecision(w.parts, { ...file, signature });
  await keepDecision(w.parts, { ...file, reasonText: "Never posted.", signature });
  await w.send(wallets.stranger, { type: "decide", ...decisionOf(file), signature });
  await catchUp(w.parts);
}

describe("a job through the service", () => {
  test("a right patch is paid, each answer shows its own effect, and each repeat is harmless", async () => {
    const agent = await w.newAgent();
    const { id, state, bugReport } = await w.open();
    expect([state, bugReport]).toEqual(["unfunded", expect.stringContaining("The value should be 2.")]);
    for (let time = 0; time < 2; time++) expect(await w.ask(client, "fundJob", id)).toMatchObject({ state: "open" });
    expect((await w.ask(agent, "downloadJob", id)).content.length).toBeGreaterThan(100);
    for (let time = 0; time < 2; time++) {
      expect(await w.ask(agent, "claimJob", id)).toMatchObject({ state: "claimed", agent: agent.address });
    }
    expect(await refusalOf(w.ask(agent, "submitPatch", id, { body: Buffer.from("No patch.\n") }))).toMatch(/^PATCH_/);
    const taken = { patch: sha256(RIGHT), repairs: [], setAside: [], committed: true };
    expect(await w.ask(agent, "submitPatch", id, { body: RIGHT })).toEqual(taken);
    expect([(await w.view(id)).stage, await w.queued(id)]).toEqual(["queued", 1]);
    expect(await refusalOf(w.ask(agent, "submitPatch", id, { body: WRONG }))).toBe("ALREADY_SUBMITTED");
    expect(await refusalOf(w.ask(agent, "getReceipt", id))).toBe("RECEIPT_NOT_FOUND");
    expect(await refusalOf(w.ask(client, "downloadFix", id))).toBe("FIX_FORBIDDEN");

    await w.work(id);
    await w.drive();
    expect(await w.ask(agent, "submitPatch", id, { body: RIGHT })).toEqual(taken);
    const judged = await w.ask(undefined, "getJob", id);
    expect(judged).toMatchObject({ state: "judged", verdict: "PASS", counts: { hidden: { total: 1, passed: 1 } } });
    const stored = await w.db.selectFrom("gate_receipts").selectAll().where("job", "=", id).executeTakeFirstOrThrow();
    expect((await w.ask(undefined, "getReceipt", id)).content).toBe(stored.released);
    expect(`${Buffer.from((await w.ask(client, "downloadFix", id)).content)}`).toContain("+VALUE = 2");

    await pass(3999);
    expect((await w.view(id)).state).toBe("judged");
    await pass(1);
    expect(await w.timeline(id)).toBe("created funded claimed submitted queued running signing judged settled");
    expect([(await w.escrow.balances(agent.address!)).credit, await w.queued(id)]).toEqual(["1070", 0]);
  });

  test("the client sees nothing of a failed patch, though it is disputed and decided", async () => {
    const secret = "tests/test_saxifrage.py";
    const patch = Buffer.from(`${WRONG}--- /dev/null\n+++ b/${secret}\n@@ -0,0 +1 @@\n+X = 1\n`);
    const { id, agent } = await w.ran(patch);
    expect((await w.ask(agent, "submitPatch", id, { body: patch })).setAside).toEqual([secret]);
    await w.drive();
    const { envelope } = JSON.parse((await w.ask(client, "getReceipt", id)).content as string);
    const { predicate } = JSON.parse(`${Buffer.from(envelope.payload, "base64")}`);
    expect([predicate.verdict, predicate.candidate.setAside]).toEqual(["FAIL", { total: 1, paths: [] }]);

    expect(await refusalOf(w.ask(client, "disputeJob", id))).toBe("WRONG_CALLER");
    for (const statement of ["It is right.", "Second thoughts."]) {
      expect(await w.ask(agent, "disputeJob", id, { body: { statement } })).toMatchObject({ hold: "dispute" });
    }
    expect(await disputeStatement(w.parts, id)).toBe("It is right.");
    await decide(id, "refund", `${secret} is no fix.`);
    expect((await w.view(id, agent)).decision?.reasonText).toContain(secret);
    expect(JSON.stringify([await w.view(id, client), await w.ask(client, "getTimeline", id)])).not.toContain(secret);
    expect(await refusalOf(w.ask(client, "downloadFix", id))).toBe("FIX_FORBIDDEN");
    expect(await w.timeline(id)).toMatch(/judged held decided settled$/);
  });

  test("attempts at one request open one job, wherever the first of them stopped", async () => {
    const request = { session: randomUUID(), body: { task: w.upload, bounty: "1000", fundWithin: 60 } };
    const signed = async () => (await w.db.selectFrom("gate_terms").select("job").execute()).map(({ job }) => job);
    const before = await signed();
    const gate = {
      ...w.gate,
      act: (...asked) => w.gate.act(...asked).then(() => Promise.reject(new Error("Died."))),
    } as Parts["gate"];
    await expect(w.ask(client, "openJob", undefined, { ...request, on: server({ gate }) })).rejects.toThrow("Died.");
    await w.skip(1);
    const { id } = await w.ask(client, "openJob", undefined, request);
    await w.skip(1);
    expect((await w.ask(client, "openJob", undefined, request)).id).toBe(id);
    expect([(await signed()).filter((job) => !before.includes(job)), await w.timeline(id)]).toEqual([[id], "created"]);
    await pass(60);
  });

  test("of two patches sent at once, one is committed and the other refused", async () => {
    const { id, agent } = await w.claimed();
    const sent = [RIGHT, WRONG].map((body) => refusalOf(w.ask(agent, "submitPatch", id, { body })));
    expect((await Promise.all(sent)).sort()).toEqual(["ALREADY_SUBMITTED", "no failure"]);
    await pass(3000);
  });

  test("an agent who has used its submissions cannot claim, and is told beforehand", async () => {
    const agent = await w.newAgent();
    for (const left of [3, 2, 1, 0]) {
      const { id } = await w.ask(client, "fundJob", (await w.open()).id);
      expect((await w.view(id, agent)).submissionsLeft).toBe(left);
      expect(await refusalOf(w.ask(agent, "claimJob", id))).toBe(left ? "no failure" : "SUBMISSIONS_USED");
      if (left) await w.ask(agent, "submitPatch", id, { body: WRONG });
    }
    await pass(3000);

    // With its jobs ended, the account may prove another wallet.
    const wallet = testWallet(`second of ${agent.name}`);
    await setAddressOfAccount(w.db, agent.name, wallet.address);
    const [same, { id }] = [{ ...agent, address: wallet.address }, await w.ask(client, "fundJob", (await w.open()).id)];
    expect((await w.view(id, same)).submissionsLeft).toBe(0);
    expect(await refusalOf(w.ask(same, "claimJob", id))).toBe("SUBMISSIONS_USED");
    await w.send(wallet, { type: "claim", job: id });
    expect(await refusalOf(w.ask(same, "submitPatch", id, { body: RIGHT }))).toBe("SUBMISSIONS_USED");
  });

  test("a claim that still awaits its patch counts, so an agent stakes no deposit that it must lose", async () => {
    const [agent, jobs] = [await w.newAgent(), [] as string[]];
    for (const left of [3, 2, 1, 0]) {
      const { id } = await w.ask(client, "fundJob", (await w.open()).id);
      jobs.push(id);
      const told = (await w.view(id, agent)).submissionsLeft;
      const claim = await refusalOf(w.ask(agent, "claimJob", id));
      expect([claim, told]).toEqual([left ? "no failure" : "SUBMISSIONS_USED", left]);
    }
    await w.ask(agent, "submitPatch", jobs[0], { body: WRONG });
    expect((await w.view(jobs[1]!, agent)).submissionsLeft).toBe(2);
    await pass(3000);
    expect((await w.view((await w.ask(client, "fundJob", (await w.open()).id)).id, agent)).submissionsLeft).toBe(2);
  });
});

describe("opening a job", () => {
  test("fills in what the client leaves out", async () => {
    const { terms, now } = await w.ask(client, "openJob", undefined, { body: { task: w.upload, bounty: "999" } });
    expect(terms).toMatchObject({ deposit: "0", bond: "99", reviewer: reviewer.address, fundBy: now + 7 * DAY });
    expect(terms).toMatchObject({ submitWindow: DAY, verdictWindow: DAY, disputeWindow: 3 * DAY });
  });

  test.each([
    ["TASK_NOT_FOUND", { task: "00000000-0000-4000-8000-000000000000" }],
    ["ZERO_BOUNTY", { bounty: "0" }],
    ["BOND_ABOVE_BOUNTY", { bond: "1001" }],
    ["AMOUNT_TOO_LARGE", { deposit: `${2n ** 128n}` }],
    ["NOBODY_INVITED", { invited: [] }],
    ["REVIEWER_UNFIT", { reviewer: wallets.stranger.address }],
    ["NO_REVIEWER", { invited: [wallets.reviewer.address] }],
  ])("refuses with %s", async (code, body) => {
    expect(await refusalOf(w.open(body))).toBe(code);
  });

  test("needs the task's owner and a wallet, and never names the client as reviewer", async () => {
    const body = { task: w.upload, bounty: "5" };
    const opening = (caller: Caller) => refusalOf(w.ask(caller, "openJob", undefined, { body }));
    expect(await opening({ ...client, name: "other" })).toBe("TASK_NOT_FOUND");
    expect(await opening({ ...client, address: null })).toBe("WALLET_NOT_PROVED");
    await changeRoster(w.db, w.journal, { change: "add", reviewer: client.address!, actor: "operator" });
    expect(await refusalOf(w.open({ reviewer: client.address }))).toBe("REVIEWER_UNFIT");
    expect(await refusalOf(w.open({ invited: [reviewer.address] }))).toBe("NO_REVIEWER");
  });
});

describe("who finds a job", () => {
  test("an invited job is only for those invited, its parties and the operator, and an unfunded one for its client", async () => {
    const [guest, other] = [await w.newAgent(), await w.newAgent()];
    const invited = [`0x${guest.address!.slice(2).toUpperCase()}`, wallets.agent.address, wallets.admin.address];
    const { id, terms } = await w.open({ invited });
    const everyone = { operator, client, reviewer, guest, other, nobody: undefined };
    async function finders(state: string): Promise<string> {
      const names: string[] = [];
      for (const [name, caller] of Object.entries(everyone)) {
        const reads = [await refusalOf(w.ask(caller, "getJob", id)), await refusalOf(w.ask(caller, "getTimeline", id))];
        const found = (await listed(caller, { state })).includes(id);
        expect(reads).toEqual(Array(2).fill(found ? "no failure" : "JOB_NOT_FOUND"));
        if (found) names.push(name);
      }
      return names.join(" ");
    }
    expect(await finders("unfunded")).toBe("operator client");
    expect((await w.ask(client, "fundJob", id)).invited).toEqual(invited.map((one) => one.toLowerCase()).sort());
    expect(await finders("open")).toBe("operator client reviewer guest");
    for (const name of ["claimJob", "downloadJob", "followJob", "getReceipt"] as const) {
      expect(await refusalOf(w.ask(other, name, id))).toBe("JOB_NOT_FOUND");
    }
    const { proof, invited: shown } = await w.view(id, guest);
    expect([isInvited(terms.invited, guest.address!, proof!), shown]).toEqual([true, undefined]);
    await w.ask(guest, "claimJob", id);
    expect([await listed(guest, { mine: "true" }), await listed(other, { mine: "true" })]).toEqual([[id], []]);
    expect(await refusalOf(listed(undefined, { mine: "true" }))).toBe("TOKEN_MISSING");
    expect(await listed(guest)).not.toContain(id);
  });

  test("pages hold each job once, newest first, while more are opened", async () => {
    const all = await listed(client, { mine: "true" });
    const paged: string[] = [];
    for (let cursor: string | null | undefined; cursor !== null; await w.open()) {
      const page = await w.ask(client, "listJobs", undefined, { query: { mine: "true", limit: 4, cursor } });
      paged.push(...page.items.map(({ id }) => id));
      cursor = page.next;
    }
    expect([paged, paged.length > 4]).toEqual([all, true]);
    expect(await refusalOf(listed(client, { cursor: "Ii0xIg" }))).toBe("CURSOR_INVALID");
  });

  test("a server on another ledger neither shows nor drives this one's jobs", async () => {
    const { id } = await w.open();
    const ledger = { ...w.escrow.ledger, chainId: 31337 };
    const events = async () => ({ events: [], cursor: "start", more: false });
    const on = server({ escrow: { ...w.escrow, ledger, events, now: async () => 2 ** 40 } });
    await w.drive(on);
    expect(await refusalOf(w.ask(operator, "getJob", id, { on }))).toBe("JOB_NOT_FOUND");
    expect((await w.ask(operator, "listJobs", undefined, { on, query: { mine: "true" } })).items).toEqual([]);
    expect((await w.view(id)).state).toBe("unfunded");
  });
});

describe("time", () => {
  test("lapses unfunded terms, and times out open and claimed jobs", async () => {
    const [unfunded, open, cancelled, claimed] = [await w.open(), await w.open(), await w.open(), await w.claimed()];
    await Promise.all([w.fund(open), w.fund(cancelled)]);
    for (let time = 0; time < 2; time++)
      expect((await w.ask(client, "cancelJob", cancelled.id)).outcome).toBe("unwind");
    await pass(2000);
    expect(await w.timeline(unfunded.id)).toBe("created lapsed");
    expect(await refusalOf(w.ask(client, "fundJob", unfunded.id))).toBe("TOO_LATE");
    expect([(await w.view(open.id)).outcome, (await w.view(claimed.id)).outcome]).toEqual(["unwind", "refund"]);
  });

  test("fails a digest with no patch after its grace, and holds a job that never ran", async () => {
    await w.drive();
    const [absent, stuck, later] = [await w.claimed(), await w.claimed(), await w.claimed()];
    await w.send(absent.agent.wallet, { type: "submit", job: absent.id, patch: sha256(RIGHT) });
    await w.ask(stuck.agent, "submitPatch", stuck.id, { body: RIGHT });
    await pass(599);
    expect((await w.view(absent.id)).stage).toBe("awaiting_patch");
    await w.ask(later.agent, "submitPatch", later.id, { body: RIGHT });
    await pass(1);
    expect(await w.view(absent.id)).toMatchObject({ verdict: "FAIL", reason: "NO_ACCEPTABLE_PATCH" });
    await pass(1649);
    expect((await w.view(stuck.id)).stage).toBe("queued");
    await pass(1);
    expect(await w.view(stuck.id)).toMatchObject({ state: "held", verdict: "INCONCLUSIVE" });
    expect(await w.queued(stuck.id)).toBe(0);

    await pass(599);
    const first = await listHeldJobs(w.parts, reviewer, { limit: 1 });
    const second = await listHeldJobs(w.parts, reviewer, { limit: 1, cursor: first.next! });
    expect([...first.items, ...second.items].map(({ id }) => id).concat(second.next ?? [])).toEqual([
      stuck.id,
      later.id,
    ]);
    expect((await listHeldJobs(w.parts, { ...reviewer, address: client.address }, { limit: 9 })).items).toEqual([]);
    await decide(later.id, "pay", "It is right.");
    expect((await w.view(later.id, client)).decision?.reasonText).toBe("It is right.");
    await pass(5000);
    expect((await w.view(stuck.id)).outcome).toBe("unwind");
  });
});

describe("several servers, and faults", () => {
  test("an outage begins a missing patch's grace anew, and with no room left for that the job unwinds", async () => {
    const [early, patient, absent] = [await w.claimed(), await w.claimed(), await w.claimed()];
    const commit = ({ id, agent }: typeof early) =>
      w.send(agent.wallet, { type: "submit", job: id, patch: sha256(RIGHT) });
    await commit(early);
    await w.drive();
    await w.skip(1000);
    await Promise.all([patient, absent].map(commit));
    w.restart();
    await pass(1500);
    await pass(599);
    expect(await w.view(early.id)).toMatchObject({ outcome: "unwind", verdict: null });
    await w.ask(patient.agent, "submitPatch", patient.id, { body: RIGHT });
    await w.work(patient.id);
    expect((await w.view(absent.id)).stage).toBe("awaiting_patch");
    await pass(1);
    expect([(await w.view(patient.id)).verdict, (await w.view(absent.id)).verdict]).toEqual(["PASS", "FAIL"]);
  });

  test("three servers at once record each event once, sign one receipt and send one payout", async () => {
    const { id, agent } = await w.claimed();
    const servers = [server(), server(), server()];
    await Promise.all(servers.map(catchUp));
    await w.ask(agent, "submitPatch", id, { body: RIGHT });
    await w.work(id, true);
    await Promise.all(servers.map(w.drive));
    await w.skip(4000);
    await Promise.all(servers.map(w.drive));
    expect(await w.timeline(id)).toBe("created funded claimed submitted queued signing judged settled");
    const signed = ["receipt.sign", "settlement.sign", "verdict.post", "payout.send"].map((type) => `allow ${type}`);
    expect((await w.decisions(id)).slice(-5)).toEqual(["allow evidence.submit", ...signed]);
  });

  test("a page of events that fails half way leaves no trace, and is read again", async () => {
    const { id } = await w.claimed();
    let events = 0;
    const clock = (): Date => {
      if (++events === 2) throw new Error("Cut off.");
      return new Date();
    };
    await expect(catchUp(server({ clock }))).rejects.toThrow("Cut off.");
    expect(await w.timeline(id)).toBe("created");
    await catchUp(w.parts);
    expect(await w.timeline(id)).toBe("created funded claimed");
  });

  test("a dead server's job waits for its lease, and an outage of the ledger stays out of the journal", async () => {
    const { id } = await w.ran();
    const before = await w.decisions(id);
    const endLease = () =>
      w.db
        .updateTable("jobs")
        .set({ leased_until: sql`now()` })
        .where("id", "=", id)
        .execute();
    expect((await takeDueJob(w.db, ledgerName(w.escrow.ledger)))?.id).toBe(id);
    await w.db
      .updateTable("jobs")
      .set({ leased_until: sql`'infinity'` })
      .where("id", "=", id)
      .execute();
    await w.drive();
    await endLease();
    const cut = server({ escrow: { ...w.escrow, now: () => Promise.reject(new Error("No answer.")) } });
    await expect(driveJob(cut, (await takeDueJob(w.db, ledgerName(w.escrow.ledger)))!, watchUptime())).rejects.toThrow(
      "No answer.",
    );
    expect(await w.decisions(id)).toEqual(before);
    await endLease();
    await w.drive();
    expect((await w.view(id)).verdict).toBe("PASS");
  });

  test("a failing job backs off and holds up no other, and goes on from where it stopped", async () => {
    const [failing, other] = [await w.ran(), await w.ran()];
    let attempts = 0;
    const act: Parts["gate"]["act"] = (action, material) => {
      if (action.type !== "verdict.post" || !Object.values(action.parameters).includes(failing.id))
        return w.gate.act(action, material);
      attempts++;
      return Promise.reject(new Error(`${RIGHT}`));
    };
    const row = w.db.updateTable("jobs").where("id", "=", failing.id);
    await row.set({ failures: 8 }).execute();
    for (let time = 0; time < 3; time++) await w.drive(server({ gate: { ...w.gate, act } }));
    expect([attempts, (await w.view(other.id)).state]).toEqual([1, "judged"]);
    expect(w.logs.join()).toContain(failing.id);
    expect(w.logs.join()).not.toContain("VALUE");
    // Released but not posted: only its agent may have it yet.
    expect(await refusalOf(w.ask(failing.agent, "getReceipt", failing.id))).toBe("no failure");
    expect(await refusalOf(w.ask(client, "getReceipt", failing.id))).toBe("RECEIPT_NOT_FOUND");

    await row.set({ retry_at: sql`retry_at - interval '256 seconds'` }).execute();
    await w.drive();
    expect((await w.view(failing.id)).verdict).toBe("PASS");
    expect((await w.decisions(failing.id)).filter((entry) => entry.endsWith(".sign"))).toHaveLength(2);
  });

  test("terms that were signed without a job's record are left to the operator's commands", async () => {
    const terms = w.termsWith();
    await w.send(wallets.client, { type: "fund", ...(await signTerms(w.gate, AS.operator, terms)) });
    await pass(1000);
    expect(await refusalOf(w.view(jobId(terms)))).toBe("JOB_NOT_FOUND");
    expect((await w.escrow.job(terms))?.state).toBe("open");
  });
});

describe("an event stream", () => {
  async function follow(id: string, lastEventId?: string, signal = new AbortController().signal, on = w.parts) {
    const events: JobEvent[] = [];
    const stream = await w.ask(client, "followJob", id, { lastEventId, signal, on });
    const ended = (async () => {
      for await (const event of stream) events.push(event);
      return events.map(({ type }) => type).join(" ");
    })();
    return { events, ended };
  }

  test("gives each event as it comes, resumes after an id, and ends with the job", async () => {
    const { id } = await w.open();
    const live = await follow(id);
    await w.ask(client, "fundJob", id);
    await expect.poll(() => live.events.length, { timeout: 60_000 }).toBe(2);
    await w.ask(client, "cancelJob", id);
    expect(await live.ended).toBe("created funded settled");
    const resumed = live.events.map(async (event) => (await follow(id, event.id)).ended);
    expect(await Promise.all(resumed)).toEqual(["funded settled", "settled", ""]);
    expect(await refusalOf(follow(id, "1; drop"))).toBe("EVENT_ID_INVALID");
  });

  test("reads nothing for another job's events, and ends when its reader leaves", async () => {
    const [{ id }, leave] = [await w.open(), new AbortController()];
    let queries = 0;
    const db = w.db.withPlugin({
      transformQuery: ({ node }) => (queries++, node),
      transformResult: async ({ result }) => result,
    });
    const idle = await follow(id, undefined, leave.signal, server({ db }));
    await expect.poll(() => idle.events.length, { timeout: 60_000 }).toBe(1);
    const busy = await follow((await w.open()).id);
    await expect.poll(() => busy.events.length, { timeout: 60_000 }).toBe(1);
    const before = queries;
    await w.ask(client, "fundJob", busy.events[0]!.job);
    await w.ask(client, "cancelJob", busy.events[0]!.job);
    await busy.ended;
    leave.abort();
    expect([await idle.ended, queries]).toEqual(["created", before]);
  });
});
