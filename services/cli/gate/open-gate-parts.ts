import type { LocalChain } from "../../escrow/local/open-local-chain.js";
import { topUpGas } from "../../escrow/local/top-up-gas.js";
import { postgresOutbox } from "../../escrow/sender/postgres-outbox.js";
import type { Gate, GateParts } from "../../gate/gate.js";
import { type GateOptions, openGate } from "../../gate/open-gate.js";
import { openSecondCheck } from "../../gate/second-check/open-second-check.js";
import type { SecondCheck } from "../../gate/second-check/second-check.js";
import { encryptedTaskStore } from "../../gate/tasks/encrypted-task-store.js";
import { Journal } from "../../journal/journal.js";
import { serviceAddresses } from "../../signing/keys/service-addresses.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { LedgerOptions } from "../escrow/ledger-options.js";
import { type EscrowParts, openEscrow } from "../escrow/open-escrow.js";

interface Needs
  extends Pick<GateOptions, "home" | "db" | "policy" | "witnesses">, Pick<EscrowParts, "signal" | "shadowClock"> {
  readonly ledger: LedgerOptions;
  readonly clock?: () => Date;
}

export interface OpenGateParts extends GateParts {
  readonly gate: Gate;
  readonly local: LocalChain | undefined;
  /** It leaves the database open. */
  close(): Promise<void>;
}

/** The ledger and the gate on a database, for one command or for the service. A failure leaves nothing open. */
export async function openGateParts(needs: Needs): Promise<OpenGateParts> {
  const { home, db, signal, shadowClock, policy, witnesses, clock = () => new Date() } = needs;
  const ledger = await openEscrow(home, needs.ledger, { db, outbox: postgresOutbox(db), signal, shadowClock });
  const { escrow, local } = ledger;
  let [checking, gate] = [undefined as Promise<SecondCheck> | undefined, undefined as Gate | undefined];
  // A failure is not remembered, or one bad moment would hold every later job.
  const secondCheck = (): Promise<SecondCheck> =>
    (checking ??= interruptible(home, signal).catch((error: unknown) => {
      checking = undefined;
      throw error;
    }));
  const close = async (): Promise<void> => {
    await Promise.allSettled([gate?.close(), checking?.then((check) => check.close())]);
    await ledger.close();
  };
  try {
    if (local) await topUpGas(local, escrow, (await serviceAddresses(home, clock())).wallet);
    const [journal, tasks] = [new Journal(db, clock), encryptedTaskStore(db, home)];
    const parts = { home, db, escrow, secondCheck, clock, journal, tasks };
    gate = await openGate({ ...parts, policy, witnesses });
    return { ...parts, gate, local, close };
  } catch (error) {
    await close();
    throw error;
  }
}

/** Ctrl-C may end the verifier too, or the building of it, and the "unsure" that follows must not hold the job. */
async function interruptible(home: string, signal: AbortSignal | undefined): Promise<SecondCheck> {
  const check = await openSecondCheck({ home, env: process.env, signal }).catch((error: unknown) => {
    throw signal?.aborted ? new Refusal("INTERRUPTED", "The second check was interrupted as it started.") : error;
  });
  return { ...check, checkVerdict: (proposal) => check.checkVerdict(proposal).finally(() => signal?.throwIfAborted()) };
}
