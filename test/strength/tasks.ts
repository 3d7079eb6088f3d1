import { loadTask } from "../../services/verdict/task/load-task.js";
import type { Task } from "../../services/verdict/task/task.js";
import { BILLSPLIT, withFiles } from "../support/tasks.js";

/** The example, with hidden tests that only repeat its bug report. */
export function weakTask(): Task {
  const test = "from billsplit import split\n\n\ndef test_example():\n    assert split(100, 3) == [34, 33, 33]\n";
  return { ...loadTask(BILLSPLIT), hidden: withFiles(new Map(), { "tests/test_remainder.py": test }) };
}
