import type { Limits } from "../../../sandbox/sandbox.js";
import type { RunEvidence, TestEvidence } from "../evidence.js";
import type { Tree } from "../tree/tree.js";

/** For each place where the reference needed the subject's word, the values that each fact about it took. */
export type Delegations = Readonly<Record<string, Readonly<Record<string, readonly string[]>>>>;

export type Mode =
  /** Two sandboxes. Everything is allowed and written down, which is for the base and the reference alone. */
  | { readonly kind: "recording"; readonly stopChattyTests: boolean }
  /** Two sandboxes, held to what was written down. */
  | { readonly kind: "judging"; readonly delegations: Delegations }
  /** One sandbox, without the hidden tests. */
  | { readonly kind: "in-process" }
  /** One sandbox, with the hidden tests. It shows what the bridge changes, and never runs a candidate. */
  | { readonly kind: "diagnosing" };

/** Other conditions than the pinned ones, in which no verdict is given. */
export interface Variation {
  readonly hashSeed: number;
  /** The tests run in an order that follows from the seed. */
  readonly shuffled: boolean;
}

/** One run of a task's tests against one tree. */
export interface Session {
  readonly code: Tree;
  readonly mode: Mode;
  /** Test ids, or files that stand for all tests in them. Left out, all tests run. */
  readonly only?: readonly string[] | undefined;
  readonly limits: Limits;
  /** Leave the rest out after a test that does not pass. */
  readonly stopAtFailure?: boolean;
  readonly variation?: Variation | undefined;
  readonly onTest?: ((done: number, total: number) => void) | undefined;
}

export interface TestResult extends TestEvidence {
  /** For the task's owner. It can hold the candidate's words, and decides nothing. */
  readonly message: string;
  /** What the judge declined or doubted. */
  readonly remarks: readonly string[];
  /** Why the bridge cannot run this test, if it can tell. */
  readonly uncrossable?: string | undefined;
}

export interface SessionResult {
  readonly ending: RunEvidence["ending"];
  readonly milliseconds: number;
  readonly peakMemoryMb: number;
  /** Each test that was to run, and whether the hidden files add or change it. */
  readonly collected: ReadonlyMap<string, { readonly changed: boolean }>;
  readonly tests: ReadonlyMap<string, TestResult>;
  /** Files that failed to load or skipped themselves, by path. */
  readonly unloaded: ReadonlyMap<string, TestResult>;
  /** What the judge declined or doubted outside any one test. It holds for them all. */
  readonly shared: Pick<TestResult, "declined" | "doubted" | "remarks">;
  /** The test that was running when the session was cut short. */
  readonly interrupted: string | undefined;
  /** Why the session ended as it did, when that needs saying. */
  readonly message: string;
  readonly delegations: Delegations;
  readonly droppedOptions: readonly string[];
  /** The entries of `exclude` that named a test. */
  readonly usedExclusions: readonly string[];
}

/** Runs one task's tests. This is all that screening and judging know of a test framework. */
export interface TestRunner {
  run(session: Session): Promise<SessionResult>;
}

/** The file that a test's id names. */
export function fileOf(id: string): string {
  return id.split("::", 1)[0] ?? id;
}
