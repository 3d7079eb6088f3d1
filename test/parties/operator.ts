import { randomUUID } from "node:crypto";
import { formatTermsFile } from "../../services/cli/escrow/terms-file.js";
import type { Escrow } from "../../services/escrow/escrow.js";
import { invitations } from "../../services/escrow/invitations.js";
import { openServiceKeys } from "../../services/signing/keys/open-service-keys.js";
import type { EvmSigner } from "../../services/signing/signers/signer.js";
import { sha256Hex } from "../../verifier-js/crypto/sha256-hex.js";
import { verdictDigest } from "../../verifier-js/format/settlement.js";
import type { Verdict } from "../../verifier-js/format/statement.js";
import { jobId, type Terms } from "../../verifier-js/format/terms.js";
import { testTerms, wallets } from "../support/chain.js";
import { examplePatch } from "../support/command.js";
import type { Desk } from "./desk.js";

export const PATCH = examplePatch("right-rewritten");
export const RECEIPT = sha256Hex("receipt");

export interface Offer {
  readonly path: string;
  readonly id: string;
  readonly terms: Terms;
  readonly signature: string;
}

/** Signs terms and verdicts with a data folder's own settlement key. The stranger posts them. */
export class Operator {
  constructor(
    private readonly desk: Desk,
    readonly escrow: Escrow,
    readonly key: EvmSigner,
  ) {}

  static async at(desk: Desk, escrow: Escrow): Promise<Operator> {
    return new Operator(desk, escrow, (await openServiceKeys(desk.home, new Date())).settlement);
  }

  /** By default a bounty of 100, a deposit of 7 and a bond of 20. */
  async offer(changes: Partial<Terms> = {}, invited: string[] = []): Promise<Offer> {
    const terms = testTerms(this.escrow.ledger, { invited: invitations(invited).root, ...changes });
    const id = jobId(terms);
    const signature = await this.key.signDigest(id);
    return { id, terms, signature, path: this.desk.save(`${id}.json`, formatTermsFile({ terms, signature, invited })) };
  }

  async judge({ id, terms }: Offer, verdict: Verdict): Promise<void> {
    const { patch, agent } = (await this.escrow.job(terms))!;
    const message = { job: id, patch: patch!, payee: agent!, verdict, receipt: RECEIPT };
    const signature = await this.key.signDigest(verdictDigest(terms, message));
    await this.escrow.send(wallets.stranger, { type: "postVerdict", ...message, signature }, randomUUID());
  }

  /** A job that the parties' commands have brought to a verdict. */
  async judged(verdict: Verdict, changes: Partial<Terms> = {}): Promise<Offer> {
    const offer = await this.offer(changes);
    await this.desk.as("client", "fund", offer.path);
    await this.desk.as("agent", "claim", offer.path);
    await this.desk.as("agent", "submit", offer.path, PATCH);
    await this.judge(offer, verdict);
    return offer;
  }
}
