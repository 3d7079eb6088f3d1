import { randomUUID } from "node:crypto";
import type { Call } from "../../services/escrow/calls.js";
import type { Escrow, JobReading, Sent } from "../../services/escrow/escrow.js";
import type { EscrowEvent } from "../../services/escrow/events.js";
import type { EvmSigner } from "../../services/signing/signers/signer.js";
import { sha256Hex } from "../../verifier-js/crypto/sha256-hex.js";
import { decisionDigest, type Outcome } from "../../verifier-js/format/decision.js";
import { freezeDigest } from "../../verifier-js/format/freeze.js";
import { verdictDigest, type VerdictMessage } from "../../verifier-js/format/settlement.js";
import type { Verdict } from "../../verifier-js/format/statement.js";
import { jobId, type Terms } from "../../verifier-js/format/terms.js";
import { testTerms, wallets } from "../support/chain.js";

export const PATCH = sha256Hex("patch");
export const RECEIPT = sha256Hex("receipt");
export const REASON = sha256Hex("reason");

const { client, agent, reviewer, stranger, settlement } = wallets;

/** One job's calls, each by the right party and with the right signature unless told otherwise. */
export class PlayedJob {
  readonly terms: Terms;
  readonly id: string;

  constructor(
    private readonly escrow: Escrow,
    changes: Partial<Terms> = {},
    private readonly key: EvmSigner = settlement,
  ) {
    this.terms = testTerms(escrow.ledger, changes);
    this.id = jobId(this.terms);
  }

  send = (by: EvmSigner, call: Call): Promise<Sent> => this.escrow.send(by, call, randomUUID());
  read = async (): Promise<JobReading> => (await this.escrow.job(this.id))!;
  cancel = (by = client): Promise<Sent> => this.send(by, { type: "cancel", job: this.id });
  claim = (by = agent, proof: string[] = []): Promise<Sent> => this.send(by, { type: "claim", job: this.id, proof });
  submit = (by = agent, patch = PATCH): Promise<Sent> => this.send(by, { type: "submit", job: this.id, patch });
  dispute = (by: EvmSigner): Promise<Sent> => this.send(by, { type: "dispute", job: this.id });
  settle = (): Promise<Sent> => this.send(stranger, { type: "settle", job: this.terms });

  async funding(key = this.key): Promise<Extract<Call, { type: "fund" }>> {
    return { type: "fund", terms: this.terms, signature: await key.signDigest(this.id) };
  }

  async fund(by = client, key = this.key): Promise<Sent> {
    return this.send(by, await this.funding(key));
  }

  async judge(verdict: Verdict, key = this.key, changes: Partial<VerdictMessage> = {}): Promise<Sent> {
    const message = { job: this.id, patch: PATCH, payee: agent.address, verdict, receipt: RECEIPT, ...changes };
    const signature = await key.signDigest(verdictDigest(this.terms, message));
    return this.send(stranger, { type: "postVerdict", ...message, job: this.id, verdict, signature });
  }

  async freeze(key = this.key): Promise<Sent> {
    const signature = await key.signDigest(freezeDigest(this.terms, { job: this.id, receipt: RECEIPT }));
    return this.send(stranger, { type: "freeze", job: this.id, signature });
  }

  async decide(outcome: Outcome, key = reviewer): Promise<Sent> {
    const decision = { job: this.id, receipt: RECEIPT, outcome, reason: REASON };
    const signature = await key.signDigest(decisionDigest(this.terms, decision));
    return this.send(stranger, { type: "decide", ...decision, signature });
  }

  /** Plays a new job as far as that state, or that verdict. */
  async reach(goal: "open" | "claimed" | "submitted" | Verdict): Promise<this> {
    await this.fund();
    if (goal !== "open") await this.claim();
    if (goal !== "open" && goal !== "claimed") await this.submit();
    if (goal === "PASS" || goal === "FAIL" || goal === "INCONCLUSIVE") await this.judge(goal);
    return this;
  }
}

export async function eventsAfter(escrow: Escrow, from?: string): Promise<{ events: EscrowEvent[]; cursor: string }> {
  const events: EscrowEvent[] = [];
  for (let cursor = from; ;) {
    const page = await escrow.events(cursor);
    events.push(...page.events);
    cursor = page.cursor;
    if (!page.more) return { events, cursor };
  }
}

/** The stable code with which a call failed. */
export function codeOf(call: Promise<unknown>): Promise<string> {
  return call.then(
    () => "no failure",
    (error) => error.diagnostic?.code ?? error.code ?? `${error}`,
  );
}
