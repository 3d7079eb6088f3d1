import { randomUUID } from "node:crypto";
import { openSandbox } from "../../../sandbox/open-sandbox.js";
import type { SandboxName } from "../../../sandbox/sandbox.js";
import type { Escrow } from "../../escrow/escrow.js";
import type { Context } from "../../gate/actions/actions.js";
import type { Gate } from "../../gate/gate.js";
import { readPolicyFolder, SHIPPED_POLICY } from "../../gate/policy/files/read-policy-folder.js";
import type { SecondCheck } from "../../gate/second-check/second-check.js";
import type { TaskStore } from "../../gate/tasks/interfaces.js";
import type { Database } from "../../store/database.js";
import type { Host } from "../../verdict/host.js";
import type { LedgerOptions } from "../escrow/ledger-options.js";
import { withDatabase } from "../journal/with-database.js";
import { watched } from "../watched.js";
import { explainDenial } from "./explain-denial.js";
import { openGateParts } from "./open-gate-parts.js";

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

/** Opens the database, the ledger and the gate for one command, and closes them. */
export async function withGate<T>(options: GateCommandOptions, work: (at: AtTheGate) => Promise<T>): Promise<T> {
  const read = (): ReturnType<typeof readPolicyFolder> => readPolicyFolder(options.policy ?? SHIPPED_POLICY);
  return watched((context) =>
    withDatabase(context.home, async (db) => {
      const { home, signal, progress } = context;
      progress.step("Proving the policy");
      const witnesses = process.env.FIXBOND_WITNESSES;
      const opened = await openGateParts({ home, db, signal, ledger: options, policy: { read }, witnesses });
      try {
        const sandbox = options.sandbox ?? "bubblewrap";
        const host = async (): Promise<Host> => ({ ...context, sandbox: await openSandbox(sandbox, home) });
        const operator = { actor: "operator", role: "operator", session: randomUUID() } as const;
        return await work({ ...context, ...opened, host, operator }).catch(explainDenial);
      } finally {
        await opened.close();
      }
    }),
  );
}
