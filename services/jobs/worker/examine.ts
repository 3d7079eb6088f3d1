import type { Sandbox } from "../../../sandbox/sandbox.js";
import { challengeForGate } from "../../gate/tasks/challenge-for-gate.js";
import { runForGate } from "../../gate/tasks/run-for-gate.js";
import { screenForGate } from "../../gate/tasks/screen-for-gate.js";
import type { Progress } from "../../verdict/progress.js";
import type { Bench } from "./do-attempt.js";

/** Progress can name a hidden test, so it goes nowhere. */
const UNWATCHED: Progress = { step: () => undefined, count: () => undefined };

export function examineIn(home: string, sandbox: Sandbox): Bench["examine"] {
  return (material, signal) => {
    const host = { home, sandbox, signal, progress: UNWATCHED };
    if (material.kind === "challenge")
      return challengeForGate(material.sealed, material.expected, material.patch, host);
    return material.kind === "run"
      ? runForGate(material.sealed, material.patch, host)
      : screenForGate(material.task, host);
  };
}
