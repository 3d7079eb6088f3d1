import { signCheckpoint } from "../../journal/sign-checkpoint.js";
import { askWitnesses } from "../../journal/witnessing/ask-witnesses.js";
import { witnessAddresses } from "../../journal/witnessing/witness-addresses.js";
import { openJournalSigner } from "../../signing/keys/open-journal-signer.js";
import type { GateParts } from "../gate.js";

export interface Offers {
  /** Returns at once. Offers that arrive during one round share the next. */
  offer(): void;
  close(): Promise<void>;
}

const ROUND_MS = 15_000;
/** What a witness that is there needs to answer a command which is about to end. */
const PARTING_MS = 2000;

/** Sends checkpoints to the witnesses in the background. `setting` is FIXBOND_WITNESSES. */
export async function offerCheckpoints({ home, db, clock }: GateParts, setting = ""): Promise<Offers> {
  if (setting.trim() === "") return { offer: () => undefined, close: () => Promise.resolve() };
  // A mistake in the setting is refused now, as later there is nobody to tell.
  witnessAddresses((await openJournalSigner(home, clock())).trust.list, setting);
  const closing = new AbortController();
  let [wanted, running] = [false, undefined as Promise<void> | undefined];

  async function round(): Promise<void> {
    const log = await openJournalSigner(home, clock());
    const checkpoint = await signCheckpoint(db, log, clock());
    const signal = AbortSignal.any([closing.signal, AbortSignal.timeout(ROUND_MS)]);
    await askWitnesses(db, checkpoint, witnessAddresses(log.trust.list, setting), { clock, signal });
  }

  async function rounds(): Promise<void> {
    while (wanted && !closing.signal.aborted) {
      wanted = false;
      // A round that fails leaves its witnesses behind, which `fixbond journal status` shows.
      await round().catch(() => undefined);
    }
    running = undefined;
  }

  return {
    offer() {
      if (closing.signal.aborted) return;
      wanted = true;
      running ??= rounds();
    },
    async close() {
      const timer = setTimeout(() => closing.abort(), PARTING_MS);
      await running;
      clearTimeout(timer);
      closing.abort();
    },
  };
}
