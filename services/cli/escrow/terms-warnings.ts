import { PUBLIC_JOB, type Terms } from "../../../verifier-js/format/terms.js";
import { LOCAL_CHAIN_ID } from "../../escrow/chain/networks.js";
import type { Diagnostic } from "../../verdict/diagnostic.js";
import { warning } from "./report.js";
import { duration } from "./words/quantities.js";

const SHORT_WINDOW = 3600;

/** Terms that the contract takes, but that a party may regret. */
export function termsWarnings(terms: Terms): Diagnostic[] {
  const warnings: Diagnostic[] = [];
  if (terms.invited === PUBLIC_JOB && terms.deposit === "0") {
    const message = "The job is public and has no deposit, so anyone can tie it up until it times out, for nothing.";
    warnings.push(warning("NO_DEPOSIT", message, "Ask for terms with a deposit or an invited list."));
  }
  const { claimWindow, submitWindow, verdictWindow, disputeWindow, reviewWindow } = terms;
  const shortest = Math.min(claimWindow, submitWindow, verdictWindow, disputeWindow, reviewWindow);
  if (shortest < SHORT_WINDOW && terms.chainId !== 0 && terms.chainId !== LOCAL_CHAIN_ID) {
    const message = `A window lasts only ${duration(shortest)}. A party whose transaction takes longer loses its turn.`;
    warnings.push(warning("WINDOW_SHORT", message, "On a public network, ask for windows of an hour or more."));
  }
  return warnings;
}
