import { expect, it } from "vitest";
import { loadTask } from "../../services/verdict/task/load-task.js";
import { fixture, LIMITS, runnerFor } from "../support/tasks.js";

it("asks once for a function, and again whenever its name is bound anew", async () => {
  const task = loadTask(fixture("lookups"));
  const mode = { kind: "recording", stopChattyTests: true } as const;
  const { tests } = await (await runnerFor(task)).run({ code: task.repo, limits: LIMITS, mode });
  const failed = [...tests.values()].filter(({ outcome }) => outcome !== "passed");
  expect([tests.size, failed.map(({ id }) => id)]).toEqual([8, ["test_names.py::test_explained"]]);
  expect(failed[0]?.message).toMatch(/test_names.py:\d+: in test_explained\n +assert names.act\(\) == .*where 1 = /s);
});
