import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe } from "vitest";
import { openSandbox } from "../../../sandbox/open-sandbox.js";
import type { Sandbox } from "../../../sandbox/sandbox.js";
import { type Runner, runnerOn } from "../../sandbox/trial.js";
import type { BackEnd, Opened } from "./back-end.js";
import { confinement } from "./confinement.js";
import { endings } from "./endings.js";
import { leftovers } from "./leftovers.js";
import { limits } from "./limits.js";
import { secrecy } from "./secrecy.js";
import { verdicts } from "./verdicts.js";

/** Declares the tests that every back end must pass, and returns the open back end for tests of its own. */
export function conformance(backEnd: BackEnd): Opened {
  const { name, short = false } = backEnd;
  const home = backEnd.home ?? mkdtempSync(join(tmpdir(), "fixbond-test-"));
  let sandbox: Sandbox;
  let run: Runner;
  beforeAll(async () => {
    sandbox = await openSandbox(name, home);
    run = await runnerOn(sandbox, home);
  });
  if (!backEnd.home) afterAll(() => rmSync(home, { recursive: true }));

  const opened: Opened = { home, sandbox: () => sandbox, run: (trial) => run(trial) };
  describe("a program", () => confinement(opened.run, [home], short));
  describe("hidden tests", () => secrecy(backEnd, opened));
  describe("the limits", () => limits(opened.run, short));
  describe("how a run ends", () => endings(backEnd, opened));
  describe("nothing is left", () => leftovers(backEnd, opened));
  if (!short) describe("a verdict", () => verdicts(backEnd, opened));
  return opened;
}
