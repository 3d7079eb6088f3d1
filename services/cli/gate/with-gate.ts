import { randomUUID } from "node:crypto";
import { openSandbox } from "../../../sandbox/open-sandbox.js";
import type { SandboxName } from "../../../sandbox/sandbox.js";
import type { Escrow } from "../../escrow/escrow.js";
import { postgresOutbox } from "../../escrow/sender/postgres-outbox.js";
import type { Context } from "../../gate/actions/actions.js";
import type { Gate } from "../../gate/gate.js";
import { openGate } from "../../gate/open-gate.js";
import { readPolicyFolder, SHIPPED_POLICY } from "../../gate/policy/files/read-policy-folder.js";
import { openSecondCheck } from "../../gate/second-check/open-second-check.js";
import type { SecondCheck } from "../../gate/second-check/second-check.js";
import { encryptedTaskStore } from "../../gate/tasks/encrypted-task-store.js";
import type { TaskStore } from "../../gate/tasks/interfaces.js";
import { Journal } from "../../journal/journal.js";
import { serviceAddresses } from "../../signing/keys/service-addresses.js";
import type { Database } from "../../store/database.js";
import type { Host } from "../../verdict/host.js";
import type { LedgerOptions } from "../escrow/ledger-options.js";
import { type OpenEscrow, openEscrow } from "../escrow/open-escrow.js";
import { withDatabase } from "../journal/with-database.js";
import { watched } from "../watched.js";
import { explainDenial } from "./explain-denial.js";

export interface GateCommandOptions extends LedgerOptions {
  readonly policy?: string;
  readonly sandbox?: SandboxName;
  readonly json?: true;
}

export interface AtTheGate extends Omit<Host, "sandbox"> {
  readonly gate: Gate;
  readonly db: Database;
  readonly escrow: Escrow;
  readonly tasks: TaskStore;
  /** Opens the sandbox. */
  readonly host: () => Promise<Host>;
  readonly secondCheck: () => Promise<SecondCheck>;
  /** Whoever can read the data folder's keys is the operator. */
  readonly operator: Context;
}

const LOW_GAS = 10n ** 18n;

/** Opens the database, the ledger and the gate for one command, and closes them. */
export async function withGate<T>(options: GateCommandOptions, work: (at: AtTheGate) => Promise<T>): Promise<T> {
  const read = (): ReturnType<typeof readPolicyFolder> => readPolicyFolder(options.policy ?? SHIPPED_POLICY);
  return watched((context) =>
    withDatabase(context.home, async (db) => {
      const { home, signal, progress } = context;
      const ledger = await openEscrow(home, options, { db, outbox: postgresOutbox(db), ...(signal && { signal }) });
      let [checking, gate] = [undefined as Promise<SecondCheck> | undefined, undefined as Gate | undefined];
      try {
        const { escrow } = ledger;
        await payForLocalGas(home, ledger);
        const secondCheck = (): Promise<SecondCheck> => (checking ??= interruptible(home, signal));
        const sandbox = options.sandbox ?? "bubblewrap";
        const host = async (): Promise<Host> => ({ ...context, sandbox: await openSandbox(sandbox, home) });
        const clock = (): Date => new Date();
        const parts = { home, db, escrow, secondCheck, clock, journal: new Journal(db, clock) };
        const tasks = encryptedTaskStore(db, home);
        progress.step("Proving the policy");
        gate = await openGate({ ...parts, tasks, policy: { read }, witnesses: process.env.FIXBOND_WITNESSES });
        const operator = { actor: "operator", role: "operator", session: randomUUID() } as const;
        return await work({ ...context, gate, db, escrow, tasks, host, secondCheck, operator }).catch(explainDenial);
      } finally {
        await Promise.allSettled([gate?.close(), checking?.then((check) => check.close())]);
        await ledger.close();
      }
    }),
  );
}

async function payForLocalGas(home: string, { local, escrow }: OpenEscrow): Promise<void> {
  if (!local) return;
  const { wallet } = await serviceAddresses(home, new Date());
  if (BigInt((await escrow.balances(wallet)).gas ?? 0) < LOW_GAS) await local.giveGas(wallet);
}

/** Ctrl-C may end the verifier too, and the "unsure" that follows must not hold the job. */
async function interruptible(home: string, signal: AbortSignal | undefined): Promise<SecondCheck> {
  const check = await openSecondCheck({ home, env: process.env, signal });
  return { ...check, checkVerdict: (proposal) => check.checkVerdict(proposal).finally(() => signal?.throwIfAborted()) };
}
