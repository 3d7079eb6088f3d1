import { freezeDigest } from "../../../verifier-js/format/freeze.js";
import { jobId } from "../../../verifier-js/format/terms.js";
import type { Call } from "../../escrow/calls.js";
import type { Sent } from "../../escrow/escrow.js";
import { digestOf } from "../policy/decide.js";
import { findTerms } from "../records/jobs.js";
import { receiptPart } from "../records/receipts.js";
import { type Effects, present, type Work } from "./effect.js";
import { keyForJob, keyForTerms } from "./settlement-key.js";

type Sending = "verdict.post" | "job.freeze" | "job.expire" | "decision.post" | "payout.send";
type Unaddressed<Each = Call> = Each extends { job: unknown } ? Omit<Each, "job"> : never;

export const ESCROW_EFFECTS: Effects<Sending | "terms.sign"> = {
  "terms.sign": {
    async begin(work, tx) {
      const terms = work.parameters;
      const job = jobId(terms);
      const signature = await (await keyForTerms(work)).signDigest(job);
      await tx
        .insertInto("gate_terms")
        .values({ job, task: terms.task, terms: JSON.stringify(terms), signature })
        .onConflict((conflict) => conflict.column("job").doUpdateSet({ signature }))
        .execute();
      return signature;
    },
    finish: ({ parameters }, kept) => Promise.resolve({ terms: parameters, signature: present(kept, "signature") }),
  },

  "verdict.post": {
    async finish(work) {
      const { verdict, receipt, signature } = await receiptPart(work.db, work.parameters.job, "settlement");
      return send(work, "post", { type: "postVerdict", verdict, receipt, signature });
    },
  },

  "job.freeze": {
    async begin(work, tx) {
      const key = await keyForJob(work, tx, work.parameters.job);
      return key.signDigest(freezeDigest(work.escrow.ledger, work.parameters));
    },
    finish: (work, kept) => send(work, "freeze", { type: "freeze", signature: present(kept, "signature") }),
  },

  // A job can time out twice, from judged into held and then out of that, but only once from each state.
  "job.expire": { finish: (work) => send(work, `expire ${work.facts.jobState}`, { type: "settle" }) },

  // The ledger checks the signature. One that it refuses must not stand in the way of the right one.
  "decision.post": {
    finish(work) {
      const { outcome, reason } = work.parameters;
      const signature = present(work.material.signature, "signature");
      return send(work, `decide ${digestOf(work.parameters)}`, { type: "decide", outcome, reason, signature });
    },
  },

  "payout.send": { finish: (work) => send(work, "payout", { type: "settle" }) },
};

/** The escrow makes a call at most once for each `purpose` of a job. */
async function send(
  { db, escrow, keys, parameters }: Pick<Work<Sending>, "db" | "escrow" | "keys" | "parameters">,
  purpose: string,
  call: Unaddressed,
): Promise<Sent> {
  const job = (await findTerms(db, parameters.job))?.terms ?? parameters.job;
  return escrow.send((await keys()).wallet, { ...call, job }, `${purpose} ${parameters.job}`);
}
