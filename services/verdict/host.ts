import type { Sandbox } from "../../sandbox/sandbox.js";
import type { Progress } from "./progress.js";

/** Where screening and judging take place. */
export interface Host {
  /** The data folder. */
  readonly home: string;
  readonly sandbox: Sandbox;
  readonly progress: Progress;
  readonly signal?: AbortSignal | undefined;
}
