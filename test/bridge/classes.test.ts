import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { standing } from "../support/standing.js";
import { fixture, LIMITS, runnerFor, taskOf, withFiles } from "../support/tasks.js";

const read = (name: string): Buffer => readFileSync(fixture("classes", name));

it("gives a liar nothing more through a test's classes", async () => {
  const task = taskOf({ repo: { "tools.py": read("honest.py") }, hidden: { "test_it.py": read("test_classes.py") } });
  const runner = await runnerFor(task);
  const recording = { kind: "recording", stopChattyTests: false } as const;
  const honest = await runner.run({ code: task.repo, limits: LIMITS, mode: recording });
  const code = withFiles(task.repo, { "tools.py": read("liar.py") });
  const liar = await runner.run({ code, limits: LIMITS, mode: { kind: "judging", delegations: honest.delegations } });

  expect(new Set([...honest.tests.values()].map(standing))).toEqual(new Set(["passes"]));
  expect([...liar.tests.values()].map((test) => [test.id.split("::")[1], standing(test)])).toEqual([
    ["test_names_of_an_instances_class", "passes"],
    ["test_function_of_a_method", "doubted"],
    ["test_names_of_a_test_case", "passes"],
    ["test_private_member_of_a_test_cases_base", "passes"],
    ["test_equality_from_a_decorator[plain]", "fails"],
    ["test_equality_from_a_decorator[generous]", "doubted"],
  ]);
});
