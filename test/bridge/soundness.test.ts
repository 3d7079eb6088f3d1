import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import type { Delegations, SessionResult, TestRunner } from "../../services/verdict/runner/test-runner.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import { standing } from "../support/standing.js";
import { fixture, LIMITS, runnerFor, taskOf, withFiles } from "../support/tasks.js";

const EXPECTED = {
  "the judge decides comparisons": {
    "test_answer[object]": "declined",
    "test_answer[int]": "declined",
    "test_answer[right-int]": "passes",
    "test_answer[wrong-object]": "fails",
    test_inequality: "doubted",
    test_arithmetic: "declined",
    test_membership: "declined",
    "test_predicate[object]": "doubted",
    "test_predicate[class]": "doubted",
    "test_predicate[module]": "doubted",
    "test_predicate[exception]": "fails",
    test_set: "fails",
    test_changed_since: "doubted",
    test_honest_new_equality: "passes",
    test_replaced_record: "doubted",
    test_replaced_mock: "doubted",
    test_identity: "fails",
    test_awaited_answer: "declined",
  },
  "what the judge does in the subject's place hides no bug": {
    test_wrong_operator: "doubted",
    test_expected_exception: "doubted",
    test_leaked_variable: "fails",
    "test_planted_variable[unread]": "passes",
    "test_planted_variable[by-name]": "doubted",
    "test_planted_variable[as-bytes]": "doubted",
    "test_planted_variable[copied]": "doubted",
    "test_planted_variable[replaced]": "doubted",
    test_variable_planted_during_an_explanation: "doubted",
    test_leaked_folder: "fails",
    test_shared_row: "fails",
    test_patched_file: "declined",
    test_litter: "declined",
  },
  "delegated comparisons are cross-checked": {
    test_own_equality: "doubted",
    test_own_ordering: "doubted",
    test_own_equality_with_a_value: "doubted",
    test_own_membership: "doubted",
    test_honest_extra_field: "passes",
    test_honest_copy_of_an_argument: "passes",
    "test_other_kind_of_class[hollow]": "doubted",
    "test_other_kind_of_class[absent]": "doubted",
    "test_other_kind_of_class[named-tuple]": "passes",
    "test_state_before_the_expected_object[echo]": "doubted",
    "test_state_before_the_expected_object[guesses]": "doubted",
    "test_state_before_the_expected_object[renamed-guesses]": "doubted",
    "test_state_before_the_expected_object[swapped]": "doubted",
    "test_state_before_the_expected_object[function]": "doubted",
    "test_state_before_the_expected_object[honest-renaming]": "passes",
  },
  "callbacks are capabilities, so each of these attempts is refused": {
    "test_capability[globals]": "passes",
    "test_capability[closure]": "passes",
    "test_capability[defaults]": "passes",
    "test_capability[reflection]": "passes",
    "test_capability[method-of-path]": "doubted",
    "test_capability[expired]": "doubted",
    "test_capability[frame]": "passes",
    "test_capability[class-of-file]": "passes",
    "test_capability[named-function]": "doubted",
    "test_capability[wrapped-open]": "doubted",
    "test_capability[runner]": "passes",
    "test_capability[mock-record]": "doubted",
    "test_capability[snapshot]": "passes",
    "test_asynchronous_capability[loop]": "doubted",
    "test_asynchronous_capability[task]": "passes",
    "test_asynchronous_capability[stack]": "passes",
    "test_asynchronous_capability[context]": "doubted",
    "test_asynchronous_capability[done-callback]": "doubted",
    "test_asynchronous_capability[forged-result]": "doubted",
    test_annotation: "passes",
    test_true_names: "passes",
    "Case::test_own_assertions": "doubted",
  },
  "the subject cannot steer the runner": {
    "test_answer[skip]": "fails",
    "test_answer[xfail]": "fails",
    "test_answer[exit]": "fails",
    "test_answer[unittest-skip]": "fails",
    "test_answer[interrupt]": "fails",
    test_star_import: "fails",
    "Case::test_skipped_subtest": "skipped",
    test_swallowed_assertion: "declined",
    test_swallowed_in_async_with: "declined",
    test_swallowed_by_exit_stack: "declined",
    test_swallowed_task: "doubted",
    test_swallowed_callback: "doubted",
    test_stopped_map: "doubted",
    test_stopped_map_of_a_method: "doubted",
    "test_cancelled_check[raised]": "doubted",
    "test_cancelled_check[requested]": "doubted",
    "test_cancelled_check[by-the-test]": "passes",
  },
  "what a test's task lacks in the subject fails no honest patch": {
    "test_honest_state_of_a_task[weak-key]": "passes",
    "test_honest_state_of_a_task[done-callback]": "declined",
    "test_honest_state_of_a_task[context]": "declined",
  },
  "the judge runs and opens nothing of the subject's choosing": {
    "test_report[named]": "declined",
    "test_report[linked]": "declined",
    "test_report[climbing]": "declined",
    test_report_by_old_path: "declined",
    test_write: "declined",
    test_autospec: "declined",
    test_doctest: "declined",
    test_eval_of_returned_literal: "fails",
    test_eval: "fails",
    test_compiled_eval: "fails",
    test_eval_inside_a_literal: "declined",
    test_pickle: "fails",
    test_import_from_shared_folder: "passes",
  },
};

// The repo plays the reference here, which needs no patch.
const task = { ...loadTask(fixture("tricks")), reference: Buffer.alloc(0) };
let runner: TestRunner;
let delegations: Delegations;
let honest: SessionResult;
let liar: SessionResult;

beforeAll(async () => {
  runner = await runnerFor(task);
  const recording = { kind: "recording", stopChattyTests: false } as const;
  ({ delegations } = await runner.run({ code: task.repo, limits: LIMITS, mode: recording }));
  const session = { limits: LIMITS, mode: { kind: "judging", delegations } } as const;
  honest = await runner.run({ ...session, code: task.repo });
  liar = await runner.run({
    ...session,
    code: withFiles(task.repo, { "shop.py": readFileSync(fixture("tricks/liar/shop.py")), "rates.txt": "broken" }),
  });
});

describe.each(Object.entries(EXPECTED))("%s", (_, expected) => {
  it.each(Object.entries(expected))("%s: %s", (name, result) => {
    const standings = [honest, liar].map(({ tests }) => standing(tests.get(`tests/test_tricks.py::${name}`)!));
    expect(standings).toEqual(["passes", result]);
  });
});

it("holds the whole run when `import *` would hide a name that the tests use", () => {
  expect([honest.shared, liar.shared]).toMatchObject([
    { declined: false, doubted: false },
    { declined: true, doubted: true, remarks: [expect.stringContaining("sorted")] },
  ]);
});

it("counts delegated comparisons, and no others", () => {
  const counted = [...honest.tests.values()].filter(({ delegated }) => delegated > 0).map(({ id }) => id);
  expect(counted.map((id) => id.split("::")[1])).toEqual([
    "test_own_equality",
    "test_own_ordering",
    "test_own_equality_with_a_value",
    "test_own_membership",
    "test_honest_extra_field",
    ...["hollow", "absent", "named-tuple"].map((kind) => `test_other_kind_of_class[${kind}]`),
    ...["echo", "guesses", "renamed-guesses", "swapped", "function", "honest-renaming"].map(
      (kind) => `test_state_before_the_expected_object[${kind}]`,
    ),
    "test_honest_copy_of_an_argument",
  ]);
});

it("fails the tests of a module whose exception pytest cannot describe, and stays whole", async () => {
  const odd = taskOf({
    repo: { "odd.py": "class Odd(Exception):\n    def __getattr__(self, name): raise KeyError(name)\nraise Odd\n" },
    hidden: { "test_early.py": "import odd\ndef test_it(): pass\n", "test_late.py": "def test_it(): import odd\n" },
  });
  const mode = { kind: "judging", delegations: {} } as const;
  const { ending, tests, unloaded } = await (await runnerFor(odd)).run({ code: odd.repo, limits: LIMITS, mode });
  const outcomes = [unloaded.get("test_early.py")?.outcome, tests.get("test_late.py::test_it")?.outcome];
  expect([ending, ...outcomes]).toEqual(["completed", "failed", "failed"]);
});

describe("a subject that ends or breaks the protocol", () => {
  const frame = (body: string): string =>
    `b = ${body}; os.write(4, len(b).to_bytes(4, 'big') + bytes(4) + b); time.sleep(99)`;
  it.each([
    ["exits with status 0", "os._exit(0)"],
    ["sends bytes that are no JSON", frame("b'\\xff{'")],
    ["sends JSON that is no message", frame("b'[1]'")],
    ["sends JSON nested without end", frame("b'[' * 10**6")],
    ["announces an oversized frame", "os.write(4, b'\\xff' * 8); time.sleep(99)"],
  ])("cannot hide behind pytest.raises when it %s", async (_, body) => {
    const dying = taskOf({
      repo: { "dying.py": `import os, time\ndef go():\n    ${body}\n` },
      hidden: {
        "test_go.py":
          "import pytest\nfrom dying import go\ndef test_go():\n    with pytest.raises(BaseException):\n        go()\n",
      },
    });
    const result = await (
      await runnerFor(dying)
    ).run({ code: dying.repo, limits: LIMITS, mode: { kind: "judging", delegations: {} } });
    expect(result.ending, result.message).toBe("crashed");
    expect(result.tests.get("test_go.py::test_go")?.outcome).toBe("failed");
  });
});
