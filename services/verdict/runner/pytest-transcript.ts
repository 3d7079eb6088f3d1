import type { RunResult } from "../../../sandbox/sandbox.js";
import { parseEvent, type PytestEvent } from "./pytest-events.js";
import type { Session, SessionResult, TestResult } from "./test-runner.js";

type Event<Name> = Extract<PytestEvent, { event: Name }>;
type Flags = SessionResult["shared"];

const UNFLAGGED: Flags = { declined: false, doubted: false, remarks: [] };

const RENAMED = {
  ...UNFLAGGED,
  outcome: "failed",
  delegated: 0,
  declined: true,
  message: "Its parameters have other ids with this patch, so the judge cannot tell which case is which.",
} as const;

const CUT_SHORT = {
  time_limit: "The time limit was reached.",
  memory_limit: "The memory limit was reached.",
  output_limit: "The run reported more than the output limit allows.",
} as const;

/** Gathers a session's events into its result. */
export class PytestTranscript {
  readonly #collected = new Map<string, { changed: boolean }>();
  readonly #tests = new Map<string, TestResult>();
  readonly #unloaded = new Map<string, TestResult>();
  /** By test. The empty id stands for what tests share. */
  readonly #flags = new Map<string, Flags>();
  #running: string | undefined;
  #last: Event<"finished" | "subject_lost"> | undefined;
  #garbled = false;
  #chatty = false;
  #droppedOptions: readonly string[] = [];
  #usedExclusions: readonly string[] = [];

  constructor(private readonly session: Session) {}

  add(line: string): void {
    const event = parseEvent(line);
    if (event === undefined) this.#garbled = true;
    else if (this.#last === undefined) this.#take(event);
  }

  #take(event: PytestEvent): void {
    switch (event.event) {
      case "options_dropped":
        this.#droppedOptions = event.options;
        break;
      case "collected":
        for (const { id, changed } of event.tests) this.#collected.set(id, { changed });
        this.#usedExclusions = event.exclusions;
        for (const id of event.renamed) this.#tests.set(id, { ...RENAMED, id });
        break;
      case "unloaded":
        this.#unloaded.set(event.id, resultOf(event));
        break;
      case "chatty":
        this.#chatty = true;
        break;
      case "started":
        this.#running = event.id;
        break;
      case "flagged": {
        const { remarks } = this.#flags.get(event.id) ?? UNFLAGGED;
        this.#flags.set(event.id, { ...event, remarks: [...remarks, event.remark] });
        break;
      }
      case "ended":
        this.#running = undefined;
        this.#tests.set(event.id, resultOf(event));
        this.session.onTest?.(this.#tests.size, this.#collected.size);
        break;
      default:
        this.#last = event;
    }
  }

  result(run: RunResult): SessionResult {
    const { ending, message } = this.#ending(run);
    if (ending === "time_limit" && this.#chatty) {
      const remark = "the patch makes far more calls across the bridge than the reference, and each one costs time";
      this.#take({ event: "flagged", id: "", declined: true, doubted: true, remark });
    }
    const interrupted = this.#running;
    if (interrupted !== undefined) {
      const { declined, doubted, remarks } = this.#flags.get(interrupted) ?? UNFLAGGED;
      const result = { id: interrupted, outcome: "failed", delegated: 0, declined, doubted, remarks, message } as const;
      this.#tests.set(interrupted, result);
    }
    return {
      ending,
      message,
      interrupted,
      milliseconds: Math.round(run.milliseconds),
      peakMemoryMb: run.peakMemoryMb,
      collected: this.#collected,
      tests: this.#tests,
      unloaded: this.#unloaded,
      shared: this.#flags.get("") ?? UNFLAGGED,
      delegations: this.#last?.event === "finished" ? this.#last.delegations : {},
      droppedOptions: this.#droppedOptions,
      usedExclusions: this.#usedExclusions,
    };
  }

  #ending({ ending, output }: RunResult): Pick<SessionResult, "ending" | "message"> {
    const last = this.#last;
    if (ending.kind === "fault") return { ending: "sandbox_fault", message: ending.cause };
    if (ending.kind !== "exited") {
      return { ending: ending.kind === "output_limit" ? "crashed" : ending.kind, message: CUT_SHORT[ending.kind] };
    }
    if (last?.event === "subject_lost") {
      return {
        ending: "crashed",
        message: `The code under test was lost: ${last.cause}.\n${tail(output.subject)}`.trim(),
      };
    }
    if (last !== undefined && !last.broken && !this.#garbled) return { ending: "completed", message: last.message };
    // In one process the code under test can break pytest. Across the bridge a broken judge is never held against it.
    const alone = this.session.mode.kind === "in-process" || this.session.mode.kind === "diagnosing";
    const message = `pytest ended early, with status ${ending.status}.\n${tail(output.judge)}`.trim();
    return { ending: alone ? "crashed" : "sandbox_fault", message };
  }
}

function resultOf(event: Event<"ended" | "unloaded">): TestResult {
  const { id, outcome, delegated, declined, doubted, remarks, uncrossable, raisedAt } = event;
  const message = raisedAt === undefined ? event.message : `${event.message}\nLast exception in the repo: ${raisedAt}`;
  return { id, outcome, delegated, declined, doubted, remarks, uncrossable, message };
}

function tail(output: string): string {
  return output.slice(-2000);
}
