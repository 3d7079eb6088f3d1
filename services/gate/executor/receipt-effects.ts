import { HostError } from "../../../sandbox/host-error.js";
import type { VerdictMessage } from "../../../verifier-js/format/settlement.js";
import { PAYLOAD_TYPE } from "../../../verifier-js/format/statement.js";
import { proveEntry } from "../../journal/prove-entry.js";
import { signCheckpoint } from "../../journal/sign-checkpoint.js";
import { currentList } from "../../signing/keys/current-list.js";
import { openJournalSigner } from "../../signing/keys/open-journal-signer.js";
import { assembleServiceReceipt, settlementFor } from "../../signing/service-receipt.js";
import { signEnvelope } from "../../signing/sign-envelope.js";
import { Denial } from "../denial.js";
import { beginBeliefs } from "../records/beliefs.js";
import { findReceipt, receiptPart } from "../records/receipts.js";
import { reportedRuns } from "../records/runs.js";
import { answersOn, recordAnswers } from "../records/second-checks.js";
import type { Answer } from "../second-check/second-check.js";
import { type Effect, type Effects, present, type Work } from "./effect.js";
import { keyForPayload } from "./receipt-key.js";
import { keyForJob } from "./settlement-key.js";

type Settling = "settlement.sign" | "hold.sign";

/** Stores the payload, signs it, and has the signature verified. */
const signReceipt: Effect<"receipt.sign"> = {
  async begin({ material, certificate, keys, clock, facts, parameters: { job } }, tx) {
    const draft = present(material.draft, "payload");
    const reported = (await reportedRuns(tx, job)).filter(({ patch }) => patch === facts.jobPatch);
    if (reported.length !== draft.reports) {
      throw new Denial("EVIDENCE_CHANGED", "Another run was reported while the receipt was drafted.", "Ask again.");
    }
    const payload = Buffer.from(draft.payload);
    // A job has one payload, and a key that is issued later could never sign this one.
    await keyForPayload(keys, payload);
    await tx.insertInto("gate_payloads").values({ job, payload, certificate }).execute();
    if (facts.receiptVerdict !== "INCONCLUSIVE" && facts.receiptRuns > 0) {
      const judged = { claim: "verdict_reproduces", subject: job, source: "judging", stance: "agrees" } as const;
      await beginBeliefs(tx, facts.jobTask, [judged], clock());
    }
    return undefined;
  },
  async finish(work) {
    const { db, home, clock, keys, parameters } = work;
    const { job, receipt } = parameters;
    const { payload, envelope, settlement } = present(await findReceipt(db, job), "payload");
    const { message } = settlementFor(payload);
    if (!envelope) {
      const signer = await keyForPayload(keys, payload);
      const signed = JSON.stringify(await signEnvelope(signer, PAYLOAD_TYPE, payload));
      const insert = db.insertInto("gate_receipts").values({ job, envelope: signed });
      await insert.onConflict((conflict) => conflict.doNothing()).execute();
    }
    const last = (await answersOn(db, job)).find(({ channel }) => channel === "signature");
    if (settlement || last?.opinion === "agree") return message;
    const { root, envelope: keyList } = await currentList(home, clock());
    const file = JSON.stringify({ envelope: await receiptPart(db, job, "envelope"), keyList });
    await heed(work, message, await (await work.secondCheck()).checkSignature({ file, root, id: receipt }));
    return message;
  },
};

/** Signs the settlement, attaches it and the journal's proof, has the whole checked, and releases it. */
const signSettlement: Effect<Settling> = {
  async begin(work, tx) {
    const { job } = work.parameters;
    // A hold needs no second check, so nothing else shows that its payload has been signed.
    await receiptPart(tx, job, "envelope");
    const { message, digest } = settlementFor(await receiptPart(tx, job, "payload"));
    const key = await keyForJob(work, tx, job);
    const settlement = JSON.stringify({ ...message, signature: await key.signDigest(digest) });
    await tx.insertInto("gate_settlements").values({ job, settlement }).execute();
    return undefined;
  },
  async finish(work) {
    const { db, home, clock, parameters } = work;
    const { job, receipt: id } = parameters;
    const stored = present(await findReceipt(db, job), "payload");
    if (stored.released !== null) return { id, text: stored.released };
    const log = await openJournalSigner(home, clock());
    const journal = await proveEntry(db, Number(stored.entry), await signCheckpoint(db, log, clock()));
    const [envelope, settlement] = [present(stored.envelope, "envelope"), present(stored.settlement, "settlement")];
    const { text } = assembleServiceReceipt({ envelope, journal, settlement }, log.trust);
    await heed(
      work,
      settlement,
      await (await work.secondCheck()).checkReceipt({ file: text, root: log.trust.root, id }),
    );
    const unreleased = db.updateTable("gate_receipts").where("job", "=", job).where("released", "is", null);
    await unreleased.set({ released: text }).execute();
    return { id, text: await receiptPart(db, job, "released") };
  },
};

export const RECEIPT_EFFECTS: Effects<"receipt.sign" | Settling> = {
  "receipt.sign": signReceipt,
  "settlement.sign": signSettlement,
  "hold.sign": signSettlement,
};

/** A job has one payload, so a stored PASS or FAIL can no longer become a hold. Without agreement it stays inside. */
async function heed(
  work: Pick<Work<Settling>, "db" | "journal" | "clock" | "tasks" | "policy"> & {
    readonly facts: { readonly jobTask: string };
  },
  { job, receipt, verdict }: VerdictMessage,
  answer: Answer,
): Promise<void> {
  await recordAnswers(work, { task: work.facts.jobTask, job, receipt, policy: work.policy }, [answer]);
  if (answer.opinion === "agree" || verdict === "INCONCLUSIVE") return;
  const message = `The signed receipt is withheld: the second check answered ${answer.opinion}. ${answer.reason}`;
  const hint = "Mend the cause and ask again. If the job gets no verdict in time, it unwinds.";
  throw new HostError("RECEIPT_WITHHELD", message, hint);
}
