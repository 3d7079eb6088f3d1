import { expect, it } from "vitest";
import { loadTask } from "../../services/verdict/task/load-task.js";
import { fixture, LIMITS, runnerFor, taskOf } from "../support/tasks.js";

it("asks once for a function, and again whenever its name is bound anew", async () => {
  const task = loadTask(fixture("lookups"));
  const mode = { kind: "recording", stopChattyTests: true } as const;
  const { tests } = await (await runnerFor(task)).run({ code: task.repo, limits: LIMITS, mode });
  const failed = [...tests.values()].filter(({ outcome }) => outcome !== "passed");
  expect([tests.size, failed.map(({ id }) => id)]).toEqual([8, ["test_names.py::test_explained"]]);
  expect(failed[0]?.message).toMatch(/test_names.py:\d+: in test_explained\n +assert names.act\(\) == .*where 1 = /s);
});

it("stops a chatty repo test in the middle of a callback, and goes on to the next", async () => {
  const tests =
    "import lib\ndef test_long(): lib.repeat(lambda: 0, 99999)\ndef test_short(): lib.repeat(lambda: 0, 1)\n";
  const library = "def repeat(action, times):\n    for _ in range(times): action()\n";
  const task = taskOf({ repo: { "lib.py": library, "test_lib.py": tests }, hidden: {} });
  const mode = { kind: "recording", stopChattyTests: true } as const;
  const result = await (await runnerFor(task)).run({ code: task.repo, limits: LIMITS, mode });
  expect([
    result.ending,
    ...[...result.tests.values()].map(({ outcome, uncrossable }) => [outcome, uncrossable]),
  ]).toEqual(["completed", ["failed", "it makes too many calls across the bridge"], ["passed", undefined]]);
});
