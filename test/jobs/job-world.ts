import { randomUUID } from "node:crypto";
import { pino } from "pino";
import { jobHandlers } from "../../services/api/handlers/job-handlers.js";
import type { Caller } from "../../services/jobs/caller.js";
import { setAddressOfAccount } from "../../services/gate/records/people.js";
import { runPatch } from "../../services/gate/steps/work-here.js";
import { jobDuties } from "../../services/jobs/life/job-duties.js";
import { runsEnded, runStarted } from "../../services/jobs/life/run-progress.js";
import { watchUptime } from "../../services/jobs/life/uptime.js";
import { openNotifications } from "../../services/jobs/notifications.js";
import type { Parts } from "../../services/jobs/parts.js";
import { readEntries } from "../../services/journal/read-entries.js";
import type { JobView } from "../../services/wire/job.js";
import { JOB_ROUTES } from "../../services/wire/routes/job-routes.js";
import { RIGHT } from "../gate/small-task.js";
import { AS, openWorld, runOnce } from "../gate/world.js";
import { testWallet, wallets } from "../support/chain.js";

export const WINDOWS = { fundWithin: 100, claimWindow: 1000, submitWindow: 2000, verdictWindow: 3000 };
export const LATER_WINDOWS = { disputeWindow: 4000, reviewWindow: 5000 };

const as = (role: Caller["role"], address: string | null, name: string = role): Caller => ({
  ...{ name, role, address },
  session: randomUUID(),
});
export const client = as("client", wallets.client.address);
export const reviewer = as("reviewer", wallets.reviewer.address);
export const operator = as("operator", null);

export type JobWorld = Awaited<ReturnType<typeof openJobWorld>>;

/** The job routes and duties on a real gate. Nothing runs by itself, so a test says when each duty has its turn. */
export async function openJobWorld(kind: "chain" | "shadow") {
  const world = await openWorld(kind);
  const { home, db, journal, gate, escrow, tasks } = world;
  const logs: string[] = [];
  const log = pino({}, { write: (line) => void logs.push(line) });
  const notifications = openNotifications(world.databaseUrl, log);
  const parts: Parts = { home, db, journal, gate, escrow, tasks, notifications, log, clock: () => new Date() };

  type Handlers = ReturnType<typeof jobHandlers>;
  /** Calls a handler as the API does, with its route's schemas on both sides. */
  async function ask<Name extends keyof Handlers>(
    caller: Caller | undefined,
    name: Name,
    job?: string,
    { query = {}, body = {}, on = parts, session = randomUUID(), ...rest }: Record<string, unknown> = {},
  ) {
    const route = JOB_ROUTES[name];
    const parse = (part: string, value: unknown) => {
      const schema = (route as Record<string, unknown>)[part] as { parse?: (value: unknown) => unknown } | undefined;
      return schema?.parse ? schema.parse(value) : value;
    };
    const asking = caller && { ...caller, session };
    const request = {
      caller: asking,
      params: { job },
      query: parse("query", query),
      body: parse("body", body),
      ...rest,
    };
    const answer = await jobHandlers(on as Parts)[name](request as never);
    return parse("response", answer) as Awaited<ReturnType<Handlers[Name]>>;
  }

  // Its clock stands still, so the pauses between turns are no outages.
  let uptime = watchUptime(() => 0);
  const restart = (): void => void (uptime = watchUptime(() => 0));

  /** Gives every duty its turn, until no job is due. */
  async function drive(on: Parts = parts): Promise<void> {
    for (const duty of jobDuties(on, uptime)) while (await duty.round(new AbortController().signal));
  }

  async function newAgent() {
    const name = randomUUID();
    const wallet = testWallet(name);
    await world.chain?.endow(wallet.address);
    await setAddressOfAccount(db, name, wallet.address);
    return { ...as("agent", wallet.address, name), wallet };
  }

  const open = (body: object = {}): Promise<JobView> =>
    ask(client, "openJob", undefined, {
      body: { task: world.upload, bounty: "1000", deposit: "70", ...WINDOWS, ...LATER_WINDOWS, ...body },
    });
  const fund = ({ terms, signature }: JobView) => world.send(wallets.client, { type: "fund", terms, signature });

  /** A job that its parties have funded and claimed on the ledger itself. */
  async function claimed() {
    const [job, agent] = [await open(), await newAgent()];
    await fund(job);
    await world.send(agent.wallet, { type: "claim", job: job.terms });
    return { id: job.id, terms: job.terms, agent };
  }

  /** Does a worker's part. With `silently`, the news of it is lost. */
  async function work(id: string, silently = false): Promise<void> {
    if (!silently) await runStarted(parts, id);
    await runPatch(gate, AS.worker, id, runOnce);
    if (!silently) await runsEnded(parts, id);
  }

  /** In shadow mode, a job whose receipt is due. */
  async function ran(patch: Buffer = RIGHT) {
    const job = await claimed();
    await ask(job.agent, "submitPatch", job.id, { body: patch });
    await work(job.id);
    return job;
  }

  return {
    ...{ ...world, parts, logs, ask, drive, restart, newAgent, open, fund, claimed, work, ran },
    view: (id: string, caller: Caller = operator) => ask(caller, "getJob", id),
    timeline: async (id: string) => (await ask(operator, "getTimeline", id)).items.map(({ type }) => type).join(" "),
    queued: async (id: string) => (await db.selectFrom("work").selectAll().where("id", "=", id).execute()).length,
    /** The journal's entries on a job, each as in `allow receipt.sign`. */
    decisions: async (id: string) =>
      (await readEntries(db))
        .filter((entry) => entry.target_resource === `job:${id}`)
        .map(({ decision, action_type }) => `${decision} ${action_type}`),
    close: () => notifications.close().then(world.close),
  };
}
