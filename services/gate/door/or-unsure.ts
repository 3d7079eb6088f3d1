import { Refusal } from "../../verdict/diagnostic.js";
import { type Answer, type Channel, MAX_REASON_LENGTH, type SecondCheck } from "../second-check/second-check.js";

/** A second check that cannot start is unsure, so that holds are still issued. Wrong settings are still refused. */
export function orUnsure(open: () => Promise<SecondCheck>): () => Promise<SecondCheck> {
  return () =>
    open().catch((error: unknown): SecondCheck => {
      if (error instanceof Refusal) throw error;
      const cause = (error instanceof Error ? error.message : "").replace(/\p{C}+/gu, " ");
      const reason = `The second check cannot start. ${cause}`.slice(0, MAX_REASON_LENGTH);
      const unsure = (channel: Channel): Answer => ({ channel, opinion: "unsure", reason, verdict: "NONE" });
      return {
        checkVerdict: () => Promise.resolve({ ...unsure("evidence"), answers: [unsure("evidence")] }),
        checkSignature: () => Promise.resolve(unsure("signature")),
        checkReceipt: () => Promise.resolve(unsure("receipt")),
        close: () => Promise.resolve(),
      };
    });
}
