import { formatEther } from "viem/utils";
import { journalSize } from "../../journal/tree/stored-tree.js";
import { witnessAddresses } from "../../journal/witnessing/witness-addresses.js";
import { witnessStates } from "../../journal/witnessing/witness-states.js";
import type { Parts } from "../parts.js";
import type { DutyState } from "../run-duties.js";
import type { Readiness } from "../status/readiness.js";
import type { KeyStatus } from "../status/watch-keys.js";
import { each, type Family, secondsOf, single, type Source } from "./source.js";

export interface Watched extends Pick<Parts, "db" | "escrow"> {
  readonly keys: () => Promise<KeyStatus>;
  readonly readiness: () => Promise<Readiness>;
  readonly gasWallet: string;
  readonly duties: () => readonly Readonly<DutyState>[];
  /** When each worker's account last called this process. */
  readonly workersSeen: ReadonlyMap<string, Date>;
}

/** The process, its keys, its wallet and its witnesses. */
export function hostSources(watched: Watched): Source[] {
  return [
    { name: "process", freshMs: 0, read: () => ofProcess(watched) },
    { name: "keys", freshMs: 0, read: () => ofKeys(watched) },
    { name: "gas", freshMs: 15_000, read: () => ofGas(watched) },
    { name: "journal", freshMs: 5000, read: () => ofJournal(watched) },
  ];
}

async function ofProcess({ readiness, duties, workersSeen }: Watched): Promise<Family[]> {
  const checks = Object.entries((await readiness()).checks);
  return [
    each("fixbond_ready", "Whether a part works, as in /readyz", checks, ([part, ok]) => [{ part }, Number(ok)]),
    each("fixbond_duty_last_success_timestamp_seconds", "When a duty last succeeded, or 0", duties(), (duty) => [
      { duty: duty.name },
      secondsOf(duty.lastSuccess),
    ]),
    each("fixbond_duty_failures", "A duty's failures since its last success", duties(), ({ name, failures }) => [
      { duty: name },
      failures,
    ]),
    each("fixbond_worker_last_seen_timestamp_seconds", "A worker's last call", [...workersSeen], ([worker, time]) => [
      { worker },
      secondsOf(time),
    ]),
  ];
}

async function ofKeys({ keys }: Watched): Promise<Family[]> {
  const expiry = secondsOf((await keys()).list.expiresAt);
  return [single("fixbond_key_list_expiry_timestamp_seconds", "When this host will stop signing", expiry)];
}

async function ofGas({ escrow, gasWallet }: Watched): Promise<Family[]> {
  const gas = escrow.ledger.kind === "chain" ? (await escrow.balances(gasWallet)).gas : null;
  const ether = gas === null ? undefined : Number(formatEther(BigInt(gas)));
  return [single("fixbond_gas_balance_ether", "What the gas wallet holds. Shadow mode has none", ether)];
}

async function ofJournal({ db, keys }: Watched): Promise<Family[]> {
  const witnesses = await witnessStates(db, witnessAddresses((await keys()).list));
  return [
    single("fixbond_journal_entries", "The journal's size", await journalSize(db)),
    each("fixbond_witness_behind_entries", "Entries that a witness has not cosigned", witnesses, ({ name, behind }) => [
      { witness: name },
      behind,
    ]),
    each("fixbond_witness_problem", "1 if the last request got no cosignature", witnesses, ({ name, problem }) => [
      { witness: name, code: problem?.code ?? "" },
      Number(problem !== null),
    ]),
  ];
}
