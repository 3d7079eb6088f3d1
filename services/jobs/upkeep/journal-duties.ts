import { signCheckpoint } from "../../journal/sign-checkpoint.js";
import { latestCheckpoint } from "../../journal/stored-checkpoints.js";
import { journalSize } from "../../journal/tree/stored-tree.js";
import { askWitnesses } from "../../journal/witnessing/ask-witnesses.js";
import { witnessAddresses } from "../../journal/witnessing/witness-addresses.js";
import { witnessStates } from "../../journal/witnessing/witness-states.js";
import { currentList } from "../../signing/keys/current-list.js";
import { openJournalSigner } from "../../signing/keys/open-journal-signer.js";
import type { Duty } from "../duty.js";
import type { Parts } from "../parts.js";
import { chore } from "./chore.js";

const WITNESS_TIMEOUT_MS = 15_000;

type Needs = Pick<Parts, "home" | "db" | "journal" | "clock">;

/** The journal's upkeep. `witnesses` is as in FIXBOND_WITNESSES. */
export function journalDuties(parts: Needs, witnesses: string | undefined): Duty[] {
  return [
    chore("checkpoint", 5000, () => coverJournal(parts)),
    chore("count-reads", 60_000, () => parts.journal.flush()),
    ...(witnesses ? [chore("witnesses", 15_000, (signal) => askThoseBehind(parts, witnesses, signal))] : []),
  ];
}

/** Signs a checkpoint, unless the latest one covers every entry. */
export async function coverJournal({ home, db, clock }: Omit<Needs, "journal">): Promise<void> {
  if ((await latestCheckpoint(db))?.size === (await journalSize(db))) return;
  await signCheckpoint(db, await openJournalSigner(home, clock()), clock());
}

/** The gate offers a checkpoint after each weighty action. This covers the other entries, and a witness that was away. */
async function askThoseBehind({ home, db, clock }: Needs, setting: string, stop: AbortSignal): Promise<void> {
  const checkpoint = await latestCheckpoint(db);
  if (!checkpoint) return;
  const witnesses = witnessAddresses((await currentList(home, clock())).list, setting);
  const states = await witnessStates(db, witnesses);
  const behind = witnesses.filter((_, position) => (states[position]?.cosignedSize ?? -1) < checkpoint.size);
  const signal = AbortSignal.any([stop, AbortSignal.timeout(WITNESS_TIMEOUT_MS)]);
  await askWitnesses(db, checkpoint, behind, { clock, signal });
}
