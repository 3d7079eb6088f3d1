import { takeTurns } from "../../escrow/in-turn.js";
import { EscrowRefusal } from "../../escrow/refusals.js";
import type { Transaction } from "../../store/database.js";
import { sha256 } from "../../verdict/tree/tree.js";
import { type Action, ACTIONS } from "../actions/actions.js";
import { parseAction } from "../actions/parse-action.js";
import { NO_DIGEST } from "../actions/value-types.js";
import { Denial } from "../denial.js";
import { draftErratum } from "../errata/draft-erratum.js";
import type { Drafted } from "../executor/effect.js";
import { Executor } from "../executor/executor.js";
import { gatherFacts } from "../facts/gather-facts.js";
import type { GateParts, Material } from "../gate.js";
import { certify } from "../policy/certificate.js";
import { decide } from "../policy/decide.js";
import type { Policy } from "../policy/policy.js";
import {
  certificateById,
  changeState,
  standingCertificate,
  storeCertificate,
  type StoredCertificate,
} from "../records/certificates.js";
import { checkMaterial } from "./check-material.js";
import { draftReceipt } from "./draft-receipt.js";
import { allowedEvent, deniedEvent, unparsedEvent, voidEvent } from "./events.js";
import { readThrough } from "./read-through.js";
import { requestKey } from "./request-key.js";
import { type Locked, takeLocks } from "./take-locks.js";

/** An action's way from its request to its result: parse, decide and journal, use the certificate, finish. */
export class Door {
  private readonly executor: Executor;
  private readonly locked: Locked;
  private readonly inTurn = takeTurns();

  constructor(
    private readonly parts: GateParts,
    private readonly policy: () => Policy,
  ) {
    this.executor = new Executor(parts);
    this.locked = takeLocks(parts.db);
  }

  async act(input: unknown, material: Material): Promise<unknown> {
    const parsed = parseAction(input);
    if (!parsed.ok) return this.refuse(input);
    const action = parsed.value;
    if (action.type === "job.read") return readThrough(this.parts, this.policy(), action);
    const key = requestKey(action, material);
    const pass = (): Promise<unknown> => this.pass(action, key, material);
    return key === null ? pass() : this.inTurn(key, pass);
  }

  resume(): Promise<void> {
    return this.executor.resume();
  }

  private async refuse(input: unknown): Promise<never> {
    const decision = await decide(this.policy(), input, {});
    if (decision.allowed) throw new Error("The action changed while it was being read.");
    await this.parts.journal.append(unparsedEvent(input, decision.policy, decision.code));
    throw Denial.of(decision);
  }

  private async pass(action: Action, key: string | null, given: Material): Promise<unknown> {
    for (;;) {
      const earlier = await standingCertificate(this.parts.db, key);
      const stored = earlier ?? (await this.decide(action, key, given));
      const stale = stored.state === "issued" ? await this.use(stored) : undefined;
      if (!stale) return this.finish(stored, given);
      // A certificate that a crash left unused may have gone stale since. This request gets a decision of its own.
      if (!earlier) throw stale;
    }
  }

  /** Journals an allow or a deny. Whatever goes wrong before an allow is a deny. */
  private async decide(asked: Action, key: string | null, given: Material): Promise<StoredCertificate> {
    const policy = this.policy();
    let action = asked;
    try {
      let material: Drafted = checkMaterial(asked, given);
      if (asked.type === "receipt.sign" && asked.parameters.receipt === NO_DIGEST) {
        const draft = await draftReceipt(this.parts, asked.parameters.job, policy.hash);
        material = { draft };
        action = { ...asked, parameters: { ...asked.parameters, receipt: sha256(draft.payload) } };
      } else if (asked.type === "erratum.sign" && material.erratum) {
        const erratumDraft = await draftErratum(this.parts, asked.parameters, material.erratum.grounds, policy.hash);
        material = { erratumDraft };
        action = { ...asked, parameters: { ...asked.parameters, erratum: sha256(erratumDraft) } };
      }
      const outcome = await this.locked(
        action,
        async (tx) => (await standingCertificate(tx, key)) ?? this.certify(tx, policy, action, key, material),
      );
      if (outcome instanceof Denial) throw outcome;
      return outcome;
    } catch (error) {
      // This very request may have been allowed meanwhile: in another process, or by a commit whose answer was lost.
      const allowed = await standingCertificate(this.parts.db, key).catch(() => undefined);
      if (allowed) return allowed;
      await this.parts.journal.append(deniedEvent(action, policy.hash, error));
      throw error;
    }
  }

  private async certify(
    tx: Transaction,
    policy: Policy,
    action: Action,
    key: string | null,
    material: Drafted,
  ): Promise<StoredCertificate | Denial> {
    const { journal, clock } = this.parts;
    const draft = material.draft?.payload;
    const facts = await gatherFacts({ ...this.parts, db: tx, action, policy: policy.hash, draft });
    const decision = await decide(policy, action, facts);
    if (!decision.allowed) return Denial.of(decision);
    const stored = await storeCertificate(tx, key, certify(decision), facts, clock());
    // Below R4, what is done once is only a record, which appears together with its entry or not at all.
    if (ACTIONS[action.type].class < "R4") await this.executor.use(tx, stored.id, policy, material);
    const { index } = await journal.appendIn(tx, allowedEvent(decision));
    const rows = tx.updateTable("gate_certificates").set({ entry: index }).where("id", "=", stored.id);
    return rows.returningAll().executeTakeFirstOrThrow();
  }

  /** From R4 up, the decision is on disk before a key is touched. Returns why not, if the certificate is void. */
  private use({ id, certificate }: StoredCertificate): Promise<Denial | undefined> {
    return this.locked(certificate.action, async (tx) => {
      const stored = await certificateById(tx, id);
      if (stored.state === "used") return undefined;
      if (stored.state === "void") return new Denial("CERTIFICATE_VOID", "The certificate is void.", "Ask again.");
      try {
        await this.executor.use(tx, id, this.policy(), {});
        return undefined;
      } catch (error) {
        if (!(error instanceof Denial)) throw error;
        await this.makeVoid(tx, await certificateById(tx, id), error);
        return error;
      }
    });
  }

  private async finish(stored: StoredCertificate, given: Material): Promise<unknown> {
    const { action } = stored.certificate;
    // Below R4 the material was kept together with the decision. From there up, each retry brings it again.
    const material = ACTIONS[action.type].class < "R4" ? {} : checkMaterial(action, given);
    try {
      return await this.executor.finish(stored.id, material);
    } catch (error) {
      // Only a refusal shows that a call had no effect. After any other failure it may still have one.
      if (error instanceof EscrowRefusal) {
        await this.locked(action, (tx) => this.makeVoid(tx, { ...stored, state: "used" }, error));
      }
      throw error;
    }
  }

  private async makeVoid(tx: Transaction, stored: StoredCertificate, cause: unknown): Promise<void> {
    if (!(await changeState(tx, stored, "void"))) return;
    const { action, policy } = stored.certificate;
    await this.parts.journal.appendIn(tx, voidEvent(action, policy, Number(stored.entry), cause));
  }
}
