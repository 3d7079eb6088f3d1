import { readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { standing } from "../support/standing.js";
import { fixture, LIMITS, runnerFor, taskOf, withFiles } from "../support/tasks.js";

const read = (name: string): Buffer => readFileSync(fixture("detours", name));

it("leaves a liar no way round a check, and fails no patch for being unusual", async () => {
  const hidden = { "test_walnutbrook.py": read("test_walnutbrook.py") };
  const task = taskOf({ repo: { "tools.py": read("honest.py") }, hidden });
  const runner = await runnerFor(task);
  const recording = { kind: "recording", stopChattyTests: false } as const;
  const honest = await runner.run({ code: task.repo, limits: LIMITS, mode: recording });
  const code = withFiles(task.repo, { "tools.py": read("candidate.py") });
  const other = await runner.run({ code, limits: LIMITS, mode: { kind: "judging", delegations: honest.delegations } });

  expect(new Set([...honest.tests.values()].map(standing))).toEqual(new Set(["passes"]));
  expect(Object.fromEntries([...other.tests.values()].map((it) => [it.id.split("::")[1], standing(it)]))).toEqual({
    test_earlier_expected_object: "doubted",
    test_one_expected_object_for_two_results: "passes",
    "test_stopped_map[attribute]": "doubted",
    "test_stopped_map[special]": "doubted",
    test_snapshot: "fails",
    test_bystander_with_unreadable_state: "doubted",
    test_inherited_decorator: "passes",
    "test_shared_mixin[1]": "passes",
    "test_shared_mixin[2]": "passes",
    "test_class_handed_back[stored]": "passes",
    "test_class_handed_back[mro]": "passes",
    "test_class_planted_for_a_later_test[1]": "passes",
    "test_class_planted_for_a_later_test[2]": "passes",
    test_function_handed_back: "doubted",
    test_repr_that_the_reference_takes: "passes",
    "test_amberquill[call]": "passes",
    "test_amberquill[repr]": "passes",
    "test_amberquill[method]": "passes",
    "test_amberquill[dataclass]": "passes",
  });
});
