import type { VerdictMessage } from "../../verifier-js/format/settlement.js";
import type { Terms } from "../../verifier-js/format/terms.js";
import type { Escrow, JobReading, Sent } from "../escrow/escrow.js";
import type { Journal } from "../journal/journal.js";
import type { IssuedReceipt } from "../signing/release-receipt.js";
import type { Database } from "../store/database.js";
import type { Expectation } from "../verdict/challenge/challenge-run.js";
import type { ScreeningRuns } from "../verdict/screening/screening.js";
import type { Seal } from "../verdict/screening/seal.js";
import type { Task } from "../verdict/task/task.js";
import type { ActionType, Context, ParametersOf } from "./actions/actions.js";
import type { Grounds } from "./errata/grounds.js";
import type { PatchNotes } from "./records/patches.js";
import type { Recorded } from "./records/second-checks.js";
import type { SecondCheck } from "./second-check/second-check.js";
import type {
  ChallengeReport,
  KeptReport,
  RunReport,
  ScreeningReport,
  SealedTask,
  TaskStore,
} from "./tasks/interfaces.js";

/** The one door to every action with consequences. */
export interface Gate {
  /** Throws a Denial if the action is not allowed. After any other failure, or a crash, ask again. */
  act<Type extends ActionType>(
    action: { readonly type: Type; readonly parameters: ParametersOf<Type>; readonly context: Context },
    material?: Material,
  ): Promise<Results[Type]>;
  /** The hash of the policy in force. */
  policy(): string;
  /** Sees the transactions that an earlier process left unfinished to their end. It makes no new call. */
  resume(): Promise<void>;
  /** Call it once no action is under way. It closes none of the parts that it was given. */
  close(): Promise<void>;
}

/** What is too bulky to be a parameter. It must be what the parameters describe. */
export interface Material {
  /** For task.create. */
  readonly task?: Task;
  /** For patch.submit. */
  readonly patch?: Uint8Array;
  /** For task.seal. */
  readonly screened?: ScreeningReport;
  /** For evidence.submit. */
  readonly report?: RunReport;
  /** For challenge.report. */
  readonly challenged?: ChallengeReport;
  /** For decision.post, in hex. */
  readonly signature?: string;
  /** For erratum.sign. The key tells a repeat from a new erratum, and stays out of the public journal. */
  readonly erratum?: { readonly key: string; readonly grounds: Grounds };
}

export interface Results {
  /** `runsOver` comes before `receiptStored`, and that before `receipt`, which is set once the verdict is posted. */
  "job.read": (JobReading & { readonly runsOver: boolean; readonly receiptStored: boolean }) | undefined;
  "task.create": { readonly upload: string };
  /** Attempts and runs are numbered from 1, for each upload and each job. */
  "task.screen": { readonly attempt: number; readonly task: Task };
  "task.seal": { readonly digest: string };
  "task.abandon": { readonly digest: string };
  "task.approve": undefined;
  "task.show": { readonly seal: Seal; readonly task: Task | undefined };
  "claim.check": undefined;
  "patch.submit": PatchNotes;
  "candidate.run": { readonly run: number; readonly sealed: SealedTask; readonly patch: Buffer };
  /** Until `runsOver`, ask for another run. */
  "evidence.submit": { readonly sandboxFault: boolean; readonly runsOver: boolean };
  "candidate.abandon": undefined;
  /** `patch` is empty unless a verdict is expected. */
  "challenge.run": {
    readonly attempt: number;
    readonly expected: Expectation;
    readonly sealed: SealedTask;
    readonly patch: Buffer;
  };
  "challenge.report": undefined;
  "hidden_tests.show": {
    readonly sealed: SealedTask;
    /** Undefined if none came. */
    readonly patch: Buffer | undefined;
    readonly screeningRuns: ScreeningRuns;
    /** Undefined if no run was reported. */
    readonly report: KeptReport | undefined;
    /** Newest first. */
    readonly secondCheck: readonly Recorded[];
  };
  "fix.show": { readonly sealed: SealedTask; readonly patch: Buffer };
  "hidden_tests.erase": undefined;
  /** The parameters for settlement.sign or hold.sign, which releases the receipt. */
  "receipt.sign": VerdictMessage;
  "settlement.sign": IssuedReceipt;
  "hold.sign": IssuedReceipt;
  "terms.sign": { readonly terms: Terms; readonly signature: string };
  "verdict.post": Sent;
  "job.freeze": Sent;
  "job.expire": Sent;
  "decision.post": Sent;
  "payout.send": Sent;
  "erratum.sign": { readonly id: string };
}

/** What the gate works with. */
export interface GateParts {
  /** The data folder that holds the service's keys. */
  readonly home: string;
  readonly db: Database;
  readonly journal: Journal;
  /** On a chain, it must use `postgresOutbox(db)`. */
  readonly escrow: Escrow;
  /** Called whenever a receipt needs it, so that other actions never start it. */
  readonly secondCheck: () => Promise<SecondCheck>;
  /** `encryptedTaskStore(db, home)`. */
  readonly tasks: TaskStore;
  /** For receipts, keys and quotas. Deadlines go by the escrow's clock. */
  readonly clock: () => Date;
}
