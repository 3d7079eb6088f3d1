import { randomBytes, randomUUID } from "node:crypto";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { KyselyPlugin, RootOperationNode } from "kysely";
import { inject } from "vitest";
import type { Call } from "../../services/escrow/calls.js";
import { openChainEscrow } from "../../services/escrow/chain/open-chain-escrow.js";
import type { Escrow } from "../../services/escrow/escrow.js";
import { postgresOutbox } from "../../services/escrow/sender/postgres-outbox.js";
import { openShadowEscrow } from "../../services/escrow/shadow/open-shadow-escrow.js";
import type { Context } from "../../services/gate/actions/actions.js";
import { type GateOptions, openGate } from "../../services/gate/open-gate.js";
import { changeRoster, setAddressOfAccount } from "../../services/gate/records/people.js";
import { openSecondCheck } from "../../services/gate/second-check/open-second-check.js";
import { issueReceipt, postVerdict, uploadPatch } from "../../services/gate/steps/judge-job.js";
import { signTerms } from "../../services/gate/steps/open-job.js";
import { approveTask } from "../../services/gate/steps/own-task.js";
import { createTask, runPatch } from "../../services/gate/steps/work-here.js";
import { encryptedTaskStore } from "../../services/gate/tasks/encrypted-task-store.js";
import type { RunReport, ScreeningReport, SealedTask } from "../../services/gate/tasks/interfaces.js";
import { runForGate } from "../../services/gate/tasks/run-for-gate.js";
import { screenForGate } from "../../services/gate/tasks/screen-for-gate.js";
import { Journal } from "../../services/journal/journal.js";
import { readEntries } from "../../services/journal/read-entries.js";
import { currentList } from "../../services/signing/keys/current-list.js";
import { serviceAddresses } from "../../services/signing/keys/service-addresses.js";
import type { EvmSigner } from "../../services/signing/signers/signer.js";
import { connect } from "../../services/store/connect.js";
import type { Database } from "../../services/store/database.js";
import { fairnessOf } from "../../services/verdict/screening/fairness.js";
import { fileDigests, jsonDigest } from "../../services/verdict/screening/seal.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import type { Task } from "../../services/verdict/task/task.js";
import { sha256 } from "../../services/verdict/tree/tree.js";
import { jobId, type Terms } from "../../verifier-js/format/terms.js";
import { BARE } from "../policy/shipped.js";
import { START_TIME, startTestChain, testTerms, testWallet, wallets } from "../support/chain.js";
import { freshDatabase } from "../support/database.js";
import { openHost } from "../support/tasks.js";
import { RIGHT, smallTask } from "./small-task.js";

export const AS = {
  service: { actor: "service", role: "service" },
  operator: { actor: "operator", role: "operator" },
  worker: { actor: "worker", role: "worker" },
  client: { actor: "client", role: "client" },
  reviewer: { actor: "reviewer", role: "reviewer" },
  stranger: { actor: "stranger", role: "reviewer" },
} as const satisfies Record<string, Context>;

export type World = Awaited<ReturnType<typeof openWorld>>;
export type TestJob = Awaited<ReturnType<World["job"]>>;

const clock = (): Date => new Date();
const reports = new Map<string, Promise<RunReport>>();
const screenings = new Map<string, Promise<ScreeningReport>>();
let folder: string | undefined;

/** The real judge, which runs each patch only once for all tests of a file. */
export function runOnce(sealed: SealedTask, patch: Uint8Array): Promise<RunReport> {
  const key = jsonDigest([fileDigests(sealed.task, "00"), sha256(patch)]);
  if (!reports.has(key))
    reports.set(
      key,
      openHost().then((host) => runForGate(sealed, patch, host)),
    );
  return reports.get(key)!;
}

/** The real screening, likewise. Each call gets a salt of its own, as from a worker. */
export async function screenOnce(task: Task): Promise<ScreeningReport> {
  const key = jsonDigest(fileDigests(task, "00"));
  if (!screenings.has(key))
    screenings.set(
      key,
      openHost().then((host) => screenForGate(task, host)),
    );
  const [{ seal, runs }, salt] = [await screenings.get(key)!, randomBytes(32).toString("hex")];
  return { seal: { ...seal, salt, files: fileDigests(task, salt) }, runs };
}

/** A gate on real parts, with a task. Tests disturb it through `hooks`, since each new gate has to prove its policy. */
export async function openWorld(kind: "chain" | "shadow", options: Partial<GateOptions> = {}) {
  const store = await freshDatabase();
  const { db } = store;
  const home = options.home ?? mkdtempSync(join(inject("home"), "gate-"));
  const { settlement: settlementKey, wallet } = await serviceAddresses(home, clock());
  const chain = kind === "chain" ? await startTestChain({ settlementKey }) : undefined;
  await chain?.endow(wallet);
  let now = START_TIME;
  const escrowOn = (on: Database): Promise<Escrow> =>
    chain
      ? openChainEscrow(chain.chain, chain.deployment, postgresOutbox(on))
      : openShadowEscrow(on, () => ({ settlementKey, keyAdmin: wallets.admin.address }), { clock: () => now });
  const escrow = chain?.escrow ?? (await escrowOn(db));
  const python = await openSecondCheck({ home: inject("home"), env: {} });
  const tasks = encryptedTaskStore(db, home);
  const usual = {
    secondCheck: async () => python,
    runCandidate: runOnce,
    beforeReading: async (): Promise<unknown> => undefined,
    beforeQuery: (() => undefined) as (kind: string, node: RootOperationNode) => void,
  };
  const hooks = { ...usual };
  const closers: (() => Promise<void>)[] = [];

  /** A gate that shares only the database and the ledger with the others, as one in another process does. */
  async function anotherGate() {
    const pool = connect(store.url);
    const plugin: KyselyPlugin = {
      transformQuery: ({ node }) => (hooks.beforeQuery(node.kind, node), node),
      transformResult: async ({ result }) => result,
    };
    const own = pool.withPlugin(plugin);
    const ledger = await escrowOn(own);
    const gate = await openGate({
      ...{ home, db: own, journal: new Journal(own, clock), clock, policy: { read: async () => BARE } },
      tasks: encryptedTaskStore(own, home),
      escrow: { ...ledger, job: (job) => hooks.beforeReading().then(() => ledger.job(job)) },
      secondCheck: () => hooks.secondCheck(),
      ...options,
    });
    closers.push(() => gate.close().finally(() => pool.destroy()));
    return gate;
  }

  const gate = await anotherGate();
  const journal = new Journal(db, clock);
  await changeRoster(db, journal, { change: "add", reviewer: wallets.reviewer.address, actor: "operator" });
  for (const name of ["client", "reviewer", "stranger"] as const) {
    await setAddressOfAccount(db, name, wallets[name].address);
  }
  const taskFolder = (folder ??= smallTask());
  /** Uploads and screens a task, by default the same files as the first, and approves any warnings. */
  async function addTask(files = loadTask(taskFolder), owner: Context = AS.client) {
    const created = await createTask(gate, owner, files, screenOnce);
    if (created.seal.admitted && fairnessOf(created.seal).warnings > 0) await approveTask(gate, owner, created.digest);
    return created;
  }
  const { upload, digest: task } = await addTask();
  const send = (by: EvmSigner, call: Call) => escrow.send(by, call, randomUUID());
  const termsWith = (changes: Partial<Terms> = {}): Terms =>
    testTerms(escrow.ledger, { task, fundBy: now + 100, ...changes });

  /** A claimed job. Its agent is a new one unless named, as each has only three judged submissions. */
  async function job(changes: Partial<Terms> = {}, actor: string = randomUUID()) {
    const terms = termsWith(changes);
    const [id, agent, asAgent] = [jobId(terms), testWallet(actor), { actor, role: "agent" } as const];
    await chain?.endow(agent.address);
    await setAddressOfAccount(db, actor, agent.address);
    const signed = await signTerms(gate, AS.client, terms);
    await send(wallets.client, { type: "fund", ...signed });
    await send(agent, { type: "claim", job: terms });
    const commit = (patch: Buffer) => send(agent, { type: "submit", job: terms, patch: sha256(patch) });
    const submit = async (patch: Buffer = RIGHT) => {
      await uploadPatch(gate, asAgent, id, patch);
      await commit(patch);
    };
    /** Does a worker's part, until the runs are over. */
    const work = () => runPatch(gate, AS.service, id, (sealed, patch) => hooks.runCandidate(sealed, patch));
    const run = (patch: Buffer = RIGHT) => submit(patch).then(work);
    const judge = async (patch: Buffer = RIGHT) => {
      await run(patch);
      const receipt = await issueReceipt(gate, AS.service, id);
      await postVerdict(gate, AS.service, receipt.message);
      return receipt;
    };
    const entries = async () => (await readEntries(db)).filter((entry) => entry.target_resource === `job:${id}`);
    /** Each of its entries in short, such as `allow receipt.sign`. */
    const story = async () => (await entries()).map(({ decision, action_type }) => `${decision} ${action_type}`);
    const read = async () => (await escrow.job(terms))!;
    return { id, terms, agent, asAgent, commit, submit, work, run, judge, entries, story, read };
  }

  return {
    ...{
      db,
      home,
      gate,
      journal,
      escrow,
      chain,
      python,
      hooks,
      tasks,
      task,
      upload,
      taskFolder,
      wallet,
      settlementKey,
    },
    ...{ anotherGate, addTask, send, termsWith, job },
    databaseUrl: store.url,
    root: (await currentList(home, clock())).root,
    reset: () => void Object.assign(hooks, usual),
    async skip(seconds: number): Promise<void> {
      now += seconds;
      await chain?.setTime(now);
    },
    async close(): Promise<void> {
      await Promise.all([...closers.map((close) => close()), python.close()]);
      await chain?.stop();
      await store.close();
    },
  };
}

/** A failure's code, followed by the rules that it names. */
export function refusalOf(work: Promise<unknown>): Promise<string> {
  return work.then(
    () => "no failure",
    (error) => {
      const rules = (error.decision?.broken ?? []).map(({ rule }: { rule: string }) => rule).sort();
      return [error.diagnostic?.code ?? error.code ?? `${error}`, ...rules].join(" ");
    },
  );
}
