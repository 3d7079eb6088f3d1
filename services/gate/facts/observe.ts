import { checkStatement } from "../../../verifier-js/checks/statement.js";
import type { VerdictMessage } from "../../../verifier-js/format/settlement.js";
import type { Predicate } from "../../../verifier-js/format/statement.js";
import { jobId, termsShape } from "../../../verifier-js/format/terms.js";
import type { Escrow, JobReading } from "../../escrow/escrow.js";
import { settlementFor } from "../../signing/service-receipt.js";
import type { Database } from "../../store/database.js";
import { sha256 } from "../../verdict/tree/tree.js";
import type { Action } from "../actions/actions.js";
import { NO_DIGEST } from "../actions/value-types.js";
import { readJob } from "../records/jobs.js";
import { findReceipt, type StoredReceipt } from "../records/receipts.js";
import { opinionOn } from "../records/second-checks.js";
import { findTask } from "../records/uploaded-tasks.js";
import { type TaskJobs, taskJobs } from "./task-jobs.js";

export interface Occasion {
  readonly db: Database;
  readonly escrow: Escrow;
  readonly clock: () => Date;
  readonly action: Action;
  readonly policy: string;
  /** For receipt.sign: the payload that the gate has drafted and not yet stored. */
  readonly draft?: Uint8Array | undefined;
}

/** One look at the world. Each source is read when first needed and only once, so its facts agree with each other. */
export interface Observation extends Occasion {
  readonly jobId: string;
  job(): Promise<JobReading | undefined>;
  now(): Promise<number>;
  task(): ReturnType<typeof findTask>;
  taskJobs(): Promise<TaskJobs>;
  stored(): Promise<StoredReceipt | undefined>;
  receipt(): Promise<(VerdictMessage & { readonly predicate: Predicate }) | undefined>;
  secondCheck(): ReturnType<typeof opinionOn>;
}

export function observe(occasion: Occasion): Observation {
  const { db, escrow, action, draft } = occasion;
  const { parameters } = action;
  const id = action.type === "terms.sign" ? idOfTerms(action) : "job" in parameters ? parameters.job : NO_DIGEST;
  const job = once(async () => (id === NO_DIGEST ? undefined : readJob(db, escrow, id)));
  const now = once(async () => (await job())?.now ?? escrow.now());
  const named = "upload" in parameters ? parameters.upload : "task" in parameters ? parameters.task : undefined;
  const task = once(async () => findTask(db, named ?? (await job())?.terms.task ?? NO_DIGEST));
  const stored = once(() => findReceipt(db, id));
  const payload = async (): Promise<Uint8Array | undefined> => draft ?? (await stored())?.payload;
  return {
    ...occasion,
    jobId: id,
    job,
    now,
    stored,
    task,
    taskJobs: once(async () => taskJobs(db, escrow, (await task())?.task ?? NO_DIGEST, await now())),
    receipt: once(async () => {
      const bytes = await payload();
      return bytes && { ...settlementFor(bytes).message, predicate: checkStatement(bytes).predicate };
    }),
    secondCheck: once(async () => opinionOn(db, { job: id, receipt: sha256((await payload()) ?? ""), signed: !draft })),
  };
}

/** Terms that no contract could take, as with a window of 2^40 seconds, have no id. The policy says what is wrong. */
function idOfTerms({ parameters }: Action<"terms.sign">): string {
  return termsShape.fault(parameters, "$") === undefined ? jobId(parameters) : NO_DIGEST;
}

function once<T>(read: () => Promise<T>): () => Promise<T> {
  let reading: Promise<T> | undefined;
  return () => (reading ??= read());
}
