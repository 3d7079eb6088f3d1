import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { inject } from "vitest";
import { loadTask } from "../../services/verdict/task/load-task.js";
import { writeTask } from "../../services/verdict/task/write-task.js";
import { BILLSPLIT, withFiles } from "../support/tasks.js";

/** The example, with hidden tests that only repeat its bug report. */
export function weakTaskFolder(): string {
  const test = "from billsplit import split\n\n\ndef test_example():\n    assert split(100, 3) == [34, 33, 33]\n";
  const folder = join(mkdtempSync(join(inject("home"), "weak-")), "task");
  writeTask({ ...loadTask(BILLSPLIT), hidden: withFiles(new Map(), { "tests/test_remainder.py": test }) }, folder);
  return folder;
}
