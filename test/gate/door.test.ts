import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import fc from "fast-check";
import { afterAll, afterEach, beforeAll, expect, inject, onTestFinished, test, vi } from "vitest";
import type { Gate } from "../../services/gate/gate.js";
import { changeRoster } from "../../services/gate/records/people.js";
import { freezeJob, settleJob } from "../../services/gate/steps/end-job.js";
import { uploadPatch } from "../../services/gate/steps/judge-job.js";
import { eraseTask, showTask } from "../../services/gate/steps/own-task.js";
import { readEntries } from "../../services/journal/read-entries.js";
import { WitnessFolder } from "../../services/journal/witness/witness-folder.js";
import { witnessServer } from "../../services/journal/witness/witness-server.js";
import { witnessStates } from "../../services/journal/witnessing/witness-states.js";
import { changeList } from "../../services/signing/keys/change-list.js";
import { openJournalSigner } from "../../services/signing/keys/open-journal-signer.js";
import { serviceAddresses } from "../../services/signing/keys/service-addresses.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import { sha256 } from "../../services/verdict/tree/tree.js";
import { jobId, type Terms } from "../../verifier-js/format/terms.js";
import { BARE, edited } from "../policy/shipped.js";
import { wallets } from "../support/chain.js";
import { MARKER, RIGHT, WRONG } from "./small-task.js";
import { AS, openWorld, refusalOf, type World } from "./world.js";

const PATIENTLY = { timeout: 200_000 };
let world: World;
let gate: Gate;
let policy = BARE;
let witness: WitnessFolder;
const servers: ReturnType<typeof createServer>[] = [];

// One witness is real. The other takes requests and never answers.
beforeAll(async () => {
  const home = mkdtempSync(join(inject("home"), "gate-"));
  const [now, clock] = [new Date(), () => new Date()];
  const { origin, signer } = await openJournalSigner(home, now);
  witness = await WitnessFolder.create(join(home, "real"), "real");
  const logs = [{ name: origin, publicKey: signer.key.publicKey }];
  servers.push(witnessServer({ folder: witness, logs, clock, warn: () => undefined }), createServer());
  const pairs: string[] = [];
  for (const [at, one] of [witness, await WitnessFolder.create(join(home, "silent"), "silent")].entries()) {
    await changeList(home, { kind: "issue", role: "witness", name: one.key.name, key: one.signer.key }, { now });
    await once(servers[at]!.listen(0, "127.0.0.1"), "listening");
    pairs.push(`${one.key.name}=http://127.0.0.1:${(servers[at]!.address() as AddressInfo).port}`);
  }
  const source = { read: async () => policy, intervalMilliseconds: 50 };
  world = await openWorld("shadow", { home, policy: source, witnesses: pairs.join(" ") });
  gate = world.gate;
});
afterEach(() => world.reset());
afterAll(async () => {
  await world.close();
  for (const server of servers) server.close().closeAllConnections();
});

const lastEntry = async () => (await readEntries(world.db)).at(-1)!;
const signTerms = (parameters: Terms, context: (typeof AS)["client" | "operator"] = AS.client) =>
  gate.act({ type: "terms.sign", parameters, context });

test("a witness gets checkpoints, and one that never answers holds nothing up", async () => {
  const asked = once(servers[1]!, "request");
  const job = await world.job();
  const [, response] = await asked;
  await job.judge();
  expect(response.headersSent).toBe(false);
  servers[1]!.close().closeAllConnections();
  const { index } = await lastEntry();
  const cosigned = async () => (await witnessStates(world.db, [witness.key]))[0]!.cosignedSize;
  await vi.waitFor(async () => expect(await cosigned()).toBeGreaterThan(index), PATIENTLY);
});

test.each([
  ["ACTION_UNKNOWN", "unknown", { type: MARKER, parameters: {}, context: AS.operator }],
  ["ROLE_FORBIDDEN", "job.expire", { type: "job.expire", parameters: { job: sha256("") }, context: AS.client }],
  ["ACTION_INVALID", "job.read", { type: "job.read", parameters: { job: MARKER, [MARKER]: 1 }, context: AS.client }],
  ["ACTION_INVALID", "job.read", { type: "job.read", parameters: { job: sha256("") }, context: AS.client, facts: {} }],
])("%s is denied and journalled, without what the caller wrote (%#)", async (code, type, action) => {
  expect(await refusalOf(gate.act(action as never))).toBe(code);
  const entry = await lastEntry();
  expect(entry).toMatchObject({ action_type: type, actor_id: action.context.actor, decision_reason: code });
  expect(JSON.stringify(entry)).not.toContain(MARKER);
});

test("whatever is not an action gets a denial and one entry", async () => {
  const anything = fc.anything({ withMap: true, withBigInt: true, withNullPrototype: true, stringUnit: "binary" });
  const shaped = fc.record({ type: fc.constant("payout.send"), parameters: anything, context: anything });
  const property = fc.asyncProperty(fc.oneof(anything, shaped), async (input) => {
    const { index } = await lastEntry();
    expect(await refusalOf(gate.act(input as never))).toMatch(/^ACTION_(INVALID|UNKNOWN)$/);
    expect(await lastEntry()).toMatchObject({ index: index + 1, decision: "deny" });
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test("terms are signed only for the asker's admitted task, a listed reviewer and this ledger", async () => {
  const denial = (changes: Partial<Terms>) => refusalOf(signTerms(world.termsWith(changes)));
  const reviewer = wallets.stranger.address;
  expect(await denial({ reviewer })).toBe("RULES_BROKEN reviewer_on_roster");
  expect(await denial({ client: reviewer })).toBe("RULES_BROKEN client_asks_for_own");
  expect(await denial({ chainId: 1 })).toBe("RULES_BROKEN for_this_escrow");
  expect(await denial({ claimWindow: 2 ** 40, bounty: "0" })).toBe(
    "RULES_BROKEN bond_at_most_bounty bounty_is_positive claim_window",
  );
  expect(await denial({ task: sha256("unknown") })).toBe("TASK_UNKNOWN");
  const unfit = await world.addTask({ ...loadTask(world.taskFolder), reference: Buffer.from("none") });
  expect(await denial({ task: unfit.digest })).toBe("RULES_BROKEN task_is_admitted");

  const roster = (change: "add" | "remove") => changeRoster(world.db, world.journal, { change, reviewer, actor: "a" });
  expect([await roster("add"), await roster("add")]).toEqual([true, false]);
  expect(await denial({ reviewer })).toBe("no failure");
  await roster("remove");
  expect(await lastEntry()).toMatchObject({ action_type: "roster.remove", target_resource: `reviewer:${reviewer}` });
  expect(await denial({ reviewer })).toBe("RULES_BROKEN reviewer_on_roster");
});

test("a signature that one account got is not handed to another that repeats the request", async () => {
  const parameters = world.termsWith();
  expect(await signTerms(parameters)).toEqual(await signTerms(parameters));
  const copied = gate.act({ type: "terms.sign", parameters, context: { actor: "stranger", role: "client" } });
  expect(await refusalOf(copied)).toBe("RULES_BROKEN client_asks_for_own");
});

test("terms that are asked for at once do not void each other, though each counts against the quota", async () => {
  const asked = [1, 2, 3].map((claimWindow) => refusalOf(signTerms(world.termsWith({ claimWindow }))));
  expect(await Promise.all(asked)).toEqual(Array(3).fill("no failure"));
});

test("material must be what the parameters describe, and a patch must come from the claiming agent", async () => {
  const job = await world.job();
  const parameters = { job: job.id, patch: sha256(RIGHT), bytes: RIGHT.length };
  for (const material of [{}, { patch: WRONG }]) {
    const upload = gate.act({ type: "patch.submit", parameters, context: job.asAgent }, material);
    expect(await refusalOf(upload)).toBe("MATERIAL_MISMATCH");
  }
  const small = { type: "task.create", parameters: { upload: "a", bytes: 1, files: 1 }, context: AS.client } as const;
  expect(await refusalOf(gate.act(small, { task: loadTask(world.taskFolder) }))).toBe("MATERIAL_MISMATCH");
  const foreign = uploadPatch(gate, { actor: "stranger", role: "agent" }, job.id, RIGHT);
  expect(await refusalOf(foreign)).toBe("RULES_BROKEN from_claiming_agent");
  expect(await job.story()).toEqual(Array(3).fill("deny patch.submit"));
});

test("hidden tests are shown only to the reviewer of a held job", async () => {
  const job = await world.job();
  await job.judge();
  const show = (context: (typeof AS)["reviewer" | "stranger"]) =>
    gate.act({ type: "hidden_tests.show", parameters: { job: job.id, task: world.task }, context });
  expect(await refusalOf(show(AS.reviewer))).toBe("RULES_BROKEN job_is_held");
  await freezeJob(gate, AS.operator, job.id);
  expect(await refusalOf(show(AS.stranger))).toBe("RULES_BROKEN to_its_reviewer");
  expect((await show(AS.reviewer)).sealed.task.hidden.get("tests/test_value.py")!.content.toString()).toContain(MARKER);
});

test("a task is erased only by its owner, once no job can need it", async () => {
  const { digest: task, upload } = await world.addTask();
  const erase = (actor = "client") => refusalOf(eraseTask(gate, { actor, role: "client" }, task));
  const job = await world.job({ task });
  await job.judge();
  const unfunded = world.termsWith({ task, fundBy: job.terms.fundBy + 10_000 });
  await signTerms(unfunded);
  expect(await erase()).toBe("RULES_BROKEN no_fundable_terms no_live_job");
  await world.skip(job.terms.disputeWindow);
  await settleJob(gate, AS.service, job.id);
  expect(await erase()).toBe("RULES_BROKEN no_fundable_terms");
  await world.skip(10_000);
  expect(await erase("stranger")).toBe("RULES_BROKEN owner_or_operator");

  // As if a gate on another ledger had signed them.
  const elsewhere = { ...unfunded, chainId: 31337 };
  const row = { job: jobId(elsewhere), task, terms: JSON.stringify(elsewhere), signature: "" };
  await world.db.insertInto("gate_terms").values(row).execute();
  expect(await erase()).toBe("RULES_BROKEN no_live_job");
  await world.db.updateTable("gate_terms").set({ ended: true }).where("job", "=", row.job).execute();

  const kept = async () =>
    Promise.all(
      (["task_keys", "task_secrets"] as const).map(async (table) => {
        return (await world.db.selectFrom(table).select("upload").where("upload", "=", upload).execute()).length > 0;
      }),
    );
  expect(await kept()).toEqual([true, true]);
  expect([await erase(), await erase()]).toEqual(["no failure", "no failure"]);
  await eraseTask(gate, AS.operator, upload);
  expect(await kept()).toEqual([false, false]);
  expect(await refusalOf(showTask(gate, AS.client, task))).toBe("TASK_ERASED");
  const shown = await world.tasks.openPublic(task);
  expect(shown).toMatchObject({ title: "A wrong value", bugReport: loadTask(world.taskFolder).bugReport });
  expect(await refusalOf(shown.readRepo())).toBe("TASK_ERASED");
  expect(await refusalOf(signTerms(world.termsWith({ task })))).toBe("RULES_BROKEN task_is_admitted");
});

test("during a rotation, each signature is by a key that the ledger takes without a hold", async () => {
  const now = new Date();
  await changeList(world.home, { kind: "rotate", role: "settlement", graceDays: 1 }, { now });
  const older = await world.job();
  await world.send(wallets.admin, { type: "rotateKey", key: wallets.stranger.address });
  expect(await refusalOf(signTerms(world.termsWith()))).toBe("SETTLEMENT_KEY_UNUSABLE");
  expect(await lastEntry()).toMatchObject({ action_type: "terms.sign", decision: "void" });

  const { settlement: key } = await serviceAddresses(world.home, now);
  await world.send(wallets.admin, { type: "rotateKey", key });
  await older.judge();
  expect(await older.read()).toMatchObject({ state: "judged", key: world.settlementKey });
  expect(await (await world.job()).read()).toMatchObject({ key });
});

test("a new policy takes over and a bad one does not, and the journal has both", async () => {
  onTestFinished(() => void (policy = BARE));
  const loads = async () => (await readEntries(world.db)).filter(({ event_type }) => event_type === "policy");
  const rewrite = async (edit: (rules: Record<string, unknown>) => void) => {
    const { length } = await loads();
    policy = { ...BARE, "terms.sign.yaml": edited("terms.sign", ({ rules }) => edit(rules)) };
    await vi.waitFor(async () => expect(await loads()).toHaveLength(length + 1), PATIENTLY);
    return (await loads()).at(-1)!;
  };
  const first = (await loads())[0]!.policy_version;
  const good = await rewrite((rules) => (rules.small_bounty = "parameters.bounty < 5"));
  expect(good).toMatchObject({ decision: "allow", parameters: { previous: first } });
  const bad = await rewrite((rules) => delete rules.reviewer_on_roster);
  const inForce = { policy_version: good.policy_version };
  expect(bad).toMatchObject({ decision: "deny", decision_reason: "POLICY_INVARIANT_BROKEN", ...inForce });
  expect(await refusalOf(signTerms(world.termsWith()))).toBe("RULES_BROKEN small_bounty");
  expect(await lastEntry()).toMatchObject(inForce);
});

// Last, as it closes the gate.
test("allowed reads are counted, not journalled one by one", async () => {
  const parameters = { job: sha256("no job") };
  for (const context of Object.values(AS).filter(({ role }) => role !== "worker")) {
    expect(await gate.act({ type: "job.read", parameters, context })).toBeUndefined();
  }
  await gate.close();
  const reads = (await readEntries(world.db)).filter(({ action_type }) => action_type === "job.read");
  const allowed = reads.filter(({ decision }) => decision === "allow");
  expect(new Set(allowed.map(({ event_type }) => event_type))).toEqual(new Set(["reads"]));
  expect(allowed.reduce((sum, entry) => sum + Number(entry.parameters.count), 0)).toBeGreaterThanOrEqual(5);
});
