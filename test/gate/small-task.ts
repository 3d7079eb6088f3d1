import { randomUUID } from "node:crypto";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { inject } from "vitest";
import { writeTask } from "../../services/verdict/task/write-task.js";
import { withFiles } from "../support/tasks.js";

/** It is in the hidden test's name and text, and must be nowhere that the public can see. */
export const MARKER = "quincebarrow";

export function patchTo(value: number): Buffer {
  return Buffer.from(`--- a/value.py\n+++ b/value.py\n@@ -1 +1 @@\n-VALUE = 1\n+VALUE = ${value}\n`);
}

export const [RIGHT, WRONG] = [patchTo(2), patchTo(3)];

/** A quick task's folder. No two are alike, so erasing one leaves the seals of other tests alone. */
export function smallTask(hiddenTest = "assert value.VALUE == 2"): string {
  const folder = mkdtempSync(join(inject("home"), "small-task-"));
  const test = `import value\n\n\ndef test_${MARKER}():\n    ${hiddenTest}\n`;
  const parts = {
    settingsFile: Buffer.from("title: A wrong value\nruns: 2\nlimits:\n  seconds: 200\n"),
    bugReport: Buffer.from(`The value should be 2. ${randomUUID()}\n`),
    reference: RIGHT,
    repo: withFiles(new Map(), { "value.py": "VALUE = 1\n" }),
    hidden: withFiles(new Map(), { "tests/test_value.py": test }),
  };
  writeTask(parts, folder);
  return folder;
}
