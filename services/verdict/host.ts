import type { Sandbox } from "../../sandbox/sandbox.js";
import type { RunEvidence } from "./evidence.js";
import type { Progress } from "./progress.js";

/** Where screening and judging take place. */
export interface Host {
  /** The data folder. */
  readonly home: string;
  readonly sandbox: Sandbox;
  readonly progress: Progress;
  readonly signal?: AbortSignal | undefined;
  /** How long screening may try wrong fixes. Left out, `FIXBOND_STRENGTH_SECONDS` says. */
  readonly strengthSeconds?: number | undefined;
  /** Hears of each run of a candidate as it ends, so that none is lost if judging is cut short. */
  readonly onRun?: (run: RunEvidence) => void;
}
