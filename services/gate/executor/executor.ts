import { openServiceKeys } from "../../signing/keys/open-service-keys.js";
import type { Transaction } from "../../store/database.js";
import { ACTIONS, type ActionType } from "../actions/actions.js";
import type { GateParts, Material } from "../gate.js";
import type { Policy } from "../policy/policy.js";
import { certificateById, changeState, type StoredCertificate } from "../records/certificates.js";
import { CHALLENGE_EFFECTS } from "./challenge-effects.js";
import { checkCertificate } from "./check-certificate.js";
import type { Effect, Effects, Work } from "./effect.js";
import { ERRATUM_EFFECTS } from "./erratum-effects.js";
import { ESCROW_EFFECTS } from "./escrow-effects.js";
import { JOB_EFFECTS } from "./job-effects.js";
import { RECEIPT_EFFECTS } from "./receipt-effects.js";
import { TASK_EFFECTS } from "./task-effects.js";

type Effective = Exclude<ActionType, "job.read">;

const EFFECTS: Effects<Effective> = {
  ...TASK_EFFECTS,
  ...JOB_EFFECTS,
  ...RECEIPT_EFFECTS,
  ...ESCROW_EFFECTS,
  ...CHALLENGE_EFFECTS,
  ...ERRATUM_EFFECTS,
};

/** The only holder of the receipt key, the settlement key and the wallet. It takes nothing but a stored certificate. */
export class Executor {
  constructor(private readonly parts: GateParts) {}

  /** Verifies a certificate, uses it up, and begins its effect. A Denial is thrown before anything is written. */
  async use(tx: Transaction, id: string, policy: Policy, material: Work<Effective>["material"]): Promise<void> {
    const stored = await certificateById(tx, id);
    await checkCertificate({ ...this.parts, db: tx, draft: material.draft?.payload }, stored, policy);
    if (!(await changeState(tx, { id, state: "issued" }, "used"))) throw new Error("The certificate is spent.");
    const kept = await effectOf(stored).begin?.(this.work(stored, material), tx);
    if (kept !== undefined) await tx.updateTable("gate_certificates").set({ kept }).where("id", "=", id).execute();
  }

  async finish(id: string, material: Material): Promise<unknown> {
    const stored = await certificateById(this.parts.db, id);
    if (stored.state !== "used" || stored.entry === null) throw new Error("The certificate is not in use.");
    return effectOf(stored).finish(this.work(stored, material), stored.kept);
  }

  /** Each transaction in the outbox was put there under a certificate. */
  async resume(): Promise<void> {
    const { home, clock, escrow } = this.parts;
    await escrow.resume((await openServiceKeys(home, clock())).wallet);
  }

  private work({ id, certificate, facts }: StoredCertificate, material: Material): Work<Effective> {
    const { home, clock } = this.parts;
    const { action, policy } = certificate;
    const keys: Work<Effective>["keys"] = ({ issuedAt, settlement } = {}) =>
      ACTIONS[action.type].class >= "R3"
        ? openServiceKeys(home, clock(), issuedAt, settlement)
        : Promise.reject(new Error(`${action.type} may not use a key.`));
    return { ...this.parts, ...action, facts, policy, certificate: id, material, keys } as unknown as Work<Effective>;
  }
}

function effectOf({ certificate }: StoredCertificate): Effect<Effective> {
  return EFFECTS[certificate.action.type as Effective];
}
