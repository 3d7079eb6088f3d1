import type { Sandbox, SandboxName } from "../../../sandbox/sandbox.js";
import type { Runner } from "../../sandbox/trial.js";

/** With `npm run test:isolation -- --short`, as in CI, a slow back end gets one test of each promise. */
export const SHORT = process.env.FIXBOND_TEST_SHORT === "1";

/** All that the conformance suite needs to be told about a back end. It opens it by name, as a command would. */
export interface BackEnd {
  readonly name: SandboxName;
  /** Leaves out all but the essential tests. A slow back end sets it to `SHORT`. */
  readonly short?: boolean;
  /** A data folder to use in place of an empty one, with an image that is slow to build. Nothing else may write to it. */
  readonly home?: string;
  /**
   * Ways to kill a run of this process from outside, by what they kill. Each must give a fault whose cause says
   * "killed". The judge has `MARKER-judge` among its arguments, and the subject `MARKER-subject`.
   */
  readonly kills: Readonly<Record<string, (marker: string) => unknown>>;
  /** Names what the runs of process `pid` now have on the host: cgroups, containers, volumes, virtual machines. */
  traces(pid: number): Promise<string[]> | string[];
  /** Folders outside the data folder that the back end writes to, and that must never hold a hidden test. */
  readonly folders?: readonly string[];
}

/** An open back end. Its parts are there once the tests run. */
export interface Opened {
  readonly home: string;
  readonly sandbox: () => Sandbox;
  readonly run: Runner;
}
