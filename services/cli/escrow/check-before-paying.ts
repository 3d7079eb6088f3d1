import { PUBLIC_JOB, type Terms } from "../../../verifier-js/format/terms.js";
import { LOCAL_CHAIN_ID } from "../../escrow/chain/networks.js";
import type { Escrow, JobReading } from "../../escrow/escrow.js";
import { EscrowRefusal } from "../../escrow/refusals.js";
import { type Diagnostic, Refusal } from "../../verdict/diagnostic.js";
import { checkJobKey, type TrustOptions } from "./check-job-key.js";
import { warning } from "./report.js";
import { type SignedTerms, signerOfTerms } from "./terms-file.js";
import { duration } from "./words/quantities.js";

const SHORT_WINDOW = 3600;

interface Place {
  readonly escrow: Escrow;
  readonly home: string;
}

/** Refuses terms that are not the operator's, and warns of those that a client may regret. */
export async function checkBeforeFunding(place: Place, file: SignedTerms, trust: TrustOptions): Promise<Diagnostic[]> {
  const { escrow, home } = place;
  const key = signerOfTerms(file);
  if (key !== undefined && (await escrow.isRevoked(key))) throw new EscrowRefusal("KEY_REVOKED", key);
  if (key !== (await escrow.keys()).settlementKey) {
    throw new Refusal("NOT_SIGNED_BY_SERVICE", "The ledger's current settlement key did not sign these terms.", {
      hint: "The file was changed, or the key has been rotated since. Ask the operator for new terms.",
    });
  }
  return [...(await checkJobKey(home, key, trust, new Date())), ...termsWarnings(file.terms)];
}

/** The same for an agent and an open job. */
export async function checkBeforeClaim(place: Place, job: JobReading, trust: TrustOptions): Promise<Diagnostic[]> {
  const warnings = await checkJobKey(place.home, job.key, trust, new Date());
  if (job.key !== (await place.escrow.keys()).settlementKey) {
    const message = "The job's key has been rotated. A verdict by the new key pays only if the reviewer agrees.";
    warnings.push(warning("KEY_ROTATED", message));
  }
  return [...warnings, ...termsWarnings(job.terms)];
}

function termsWarnings(terms: Terms): Diagnostic[] {
  const warnings: Diagnostic[] = [];
  if (terms.invited === PUBLIC_JOB && terms.deposit === "0") {
    const message = "The job is public and has no deposit, so anyone can tie it up until it times out, for nothing.";
    warnings.push(warning("NO_DEPOSIT", message, "A client can ask for terms with a deposit or an invited list."));
  }
  const { claimWindow, submitWindow, verdictWindow, disputeWindow, reviewWindow } = terms;
  const shortest = Math.min(claimWindow, submitWindow, verdictWindow, disputeWindow, reviewWindow);
  if (shortest < SHORT_WINDOW && terms.chainId !== 0 && terms.chainId !== LOCAL_CHAIN_ID) {
    const message = `A window lasts only ${duration(shortest)}. A party whose transaction takes longer loses its turn.`;
    warnings.push(warning("WINDOW_SHORT", message, "On a public network, windows should be an hour or more."));
  }
  return warnings;
}
