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

it("marks a chatty repo test on an event loop, and leaves none of its tasks waiting", async () => {
  const library = "import asyncio\nasync def spin():\n    for _ in range(11000): await asyncio.sleep(0)\n";
  const tests = [
    "import asyncio, lib",
    "async def main(): await lib.start()",
    "def test_long(): asyncio.run(main())",
  ].join("\n");
  const start = "def start(): return asyncio.create_task(spin())\n";
  const task = taskOf({ repo: { "lib.py": library + start, "test_lib.py": tests }, hidden: {} });
  const mode = { kind: "recording", stopChattyTests: true } as const;
  const { ending, tests: results } = await (await runnerFor(task)).run({ code: task.repo, limits: LIMITS, mode });
  expect([ending, results.get("test_lib.py::test_long")?.uncrossable]).toEqual([
    "completed",
    "it makes too many calls across the bridge",
  ]);
});
