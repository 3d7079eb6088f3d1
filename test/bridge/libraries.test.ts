import { readFileSync } from "node:fs";
import { beforeAll, expect, it } from "vitest";
import type { SessionResult } from "../../services/verdict/runner/test-runner.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import { standing } from "../support/standing.js";
import { fixture, LIMITS, runnerFor, withFiles } from "../support/tasks.js";

const LIES = {
  "tests/test_grid.py::test_copy_shares_nothing": "fails",
  "tests/test_grid.py::test_argument_is_left_alone": "fails",
  "tests/test_grid.py::test_rest_of_the_table": "fails",
  "tests/test_grid.py::test_other_fields_of_a_record[array]": "fails",
  "tests/test_grid.py::test_other_fields_of_a_record[row]": "fails",
  "tests/test_grid.py::test_empty_array": "fails",
  "tests/test_grid.py::test_planted_address": "declined",
  "tests/test_grid.py::test_measure[hook]": "declined",
  "tests/test_grid.py::test_measure[address]": "fails",
  "tests/test_grid.py::test_measure[strides]": "declined",
  "tests/test_grid.py::test_measure[pointers]": "declined",
  "tests/test_grid.py::test_property": "fails",
  "grid.py::grid.double": "declined",
  "grid.py::grid.half": "declined",
};

const task = { ...loadTask(fixture("libraries")), reference: Buffer.alloc(0) };
let honest: SessionResult;
let liar: SessionResult;

beforeAll(async () => {
  const runner = await runnerFor(task);
  const recording = { kind: "recording", stopChattyTests: false } as const;
  const { delegations } = await runner.run({ code: task.repo, limits: LIMITS, mode: recording });
  const session = { limits: LIMITS, mode: { kind: "judging", delegations } } as const;
  const lying = withFiles(task.repo, { "grid.py": readFileSync(fixture("libraries/liar/grid.py")) });
  honest = await runner.run({ ...session, code: task.repo });
  liar = await runner.run({ ...session, code: lying, only: Object.keys(LIES) });
});

it("carries tests that use numpy, hypothesis, pytest-asyncio and doctests", () => {
  expect([...honest.tests.values()].filter((test) => standing(test) !== "passes")).toEqual([]);
  expect([honest.ending, honest.tests.size]).toEqual(["completed", 31]);
});

it.each(Object.entries(LIES))("gives a liar nothing in %s: %s", (id, result) => {
  expect(standing(liar.tests.get(id)!)).toBe(result);
});
