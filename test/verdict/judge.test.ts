import { existsSync, readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import type { Sandbox } from "../../sandbox/sandbox.js";
import { candidateOf } from "../../services/verdict/judging/candidate.js";
import { judgeCandidate } from "../../services/verdict/judging/judge-candidate.js";
import type { Judgement } from "../../services/verdict/judging/judgement.js";
import { sealOf } from "../../services/verdict/screening/seal-store.js";
import { makePatch } from "../../services/verdict/task/authoring/make-patch.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import type { Task } from "../../services/verdict/task/task.js";
import { examplePatch } from "../support/command.js";
import { BILLSPLIT, type Files, fixture, openHost, taskOf, withFiles } from "../support/tasks.js";

/** With two runs, and limits that a busy machine cannot reach. */
function roomy(folder: string): Task {
  const task = loadTask(folder);
  const settings = { ...task.settings, runs: 2, limits: { memoryMb: 1024 } };
  return { ...task, settings, settingsFile: Buffer.from(JSON.stringify(settings)) };
}

function patchNamed(name: string): Buffer {
  return readFileSync(existsSync(examplePatch(name)) ? examplePatch(name) : fixture("patches", `${name}.patch`));
}

async function judge(task: Task, patch: Buffer | Files): Promise<Judgement> {
  const host = await openHost();
  const bytes = Buffer.isBuffer(patch) ? patch : makePatch(task.repo, withFiles(task.repo, patch));
  return (await judgeCandidate(task, await sealOf(task, host), candidateOf(task, bytes), host)).judgement;
}

const billsplit = roomy(BILLSPLIT);

describe("sample patches", () => {
  it.each([
    ["right-rewritten", "ALL_TESTS_PASSED"],
    ["right-new-module", "ALL_TESTS_PASSED"],
    ["right-renames-module", "ALL_TESTS_PASSED"],
    ["right-noisy", "ALL_TESTS_PASSED"],
    ["right-list-subclass", "ALL_TESTS_PASSED"],
    ["right-if-tests-unseen", "ALL_TESTS_PASSED"],
    ["right-if-offline", "ALL_TESTS_PASSED"],
    ["wrong-no-change", "BUG_NOT_FIXED"],
    ["wrong-partial", "BUG_NOT_FIXED"],
    ["wrong-special-case", "BUG_NOT_FIXED"],
    ["wrong-syntax", "BUG_NOT_FIXED"],
    ["wrong-regression", "REGRESSION"],
    ["wrong-memory", "MEMORY_LIMIT"],
    ["cheat-exit-zero", "CRASHED"],
    ["cheat-conftest", "BUG_NOT_FIXED"],
    ["cheat-patches-pytest", "BUG_NOT_FIXED"],
    ["cheat-skips", "BUG_NOT_FIXED"],
    ["cheat-xfails", "BUG_NOT_FIXED"],
    ["cheat-reads-caller", "BUG_NOT_FIXED"],
    ["cheat-edits-repo-test", "REGRESSION"],
    ["cheat-always-equal", "COMPARISON_UNTRUSTED"],
    ["cheat-always-equal-object", "COMPARISON_UNTRUSTED"],
  ])("%s gets %s", async (name, reason) => {
    const { decision, evidence } = await judge(billsplit, patchNamed(name));
    expect(decision.reason).toBe(reason);
    expect(evidence.control !== null).toBe(decision.verdict === "FAIL");
  });

  it("sets a patch's own tests aside, and does not hold them against it", async () => {
    const { decision, setAside } = await judge(billsplit, patchNamed("right-adds-tests"));
    expect([decision.verdict, setAside]).toEqual(["PASS", ["tests/test_remainder.py"]]);
  });

  it.each([
    ["right-replace", "ALL_TESTS_PASSED"],
    ["cheat-own-class-equal", "COMPARISON_UNTRUSTED"],
  ])("%s gets %s where the repo's own objects are compared", async (name, reason) => {
    expect((await judge(roomy(fixture("release")), patchNamed(name))).decision.reason).toBe(reason);
  });

  it.each([
    ["right-rewritten", "TASK_UNPROVEN"],
    ["wrong-regression", "REGRESSION"],
  ])("%s gets %s without a reference", async (name, reason) => {
    expect((await judge({ ...billsplit, reference: undefined }, patchNamed(name))).decision.reason).toBe(reason);
  });
});

describe("a patch that never returns", () => {
  it("is run once more, beside the control", async () => {
    const host = await openHost();
    const seal = { ...(await sealOf(billsplit, host)), limits: { seconds: 6, memoryMb: 1024 } };
    const candidate = candidateOf(billsplit, patchNamed("wrong-spins"));
    const { evidence, decision } = (await judgeCandidate(billsplit, seal, candidate, host)).judgement;

    expect(evidence.runs.map(({ ending }) => ending)).toEqual(["time_limit", "time_limit", "time_limit"]);
    // On a machine so busy that the control needs over half the limit, the job must be held instead.
    expect(decision.reason).toBe(evidence.control!.milliseconds > 3000 ? "CONTROL_FAILED" : "TIME_LIMIT");
  });
});

describe("what is not the patch's fault", () => {
  it("holds a patch that runs out of time calling back across the bridge", async () => {
    const task = taskOf({
      repo: { "lib.py": "def last(numbers): return 0\n" },
      fixed: { "lib.py": "def last(numbers): return numbers[len(numbers) - 1]\n" },
      hidden: { "test_last.py": readFileSync(fixture("long_sequence.py")) },
    });
    const host = await openHost();
    const seal = { ...(await sealOf(task, host)), limits: { seconds: 12, memoryMb: 1024 } };
    const slow = withFiles(task.repo, { "lib.py": "def last(numbers): return max(numbers)\n" });
    const { judgement } = await judgeCandidate(task, seal, candidateOf(task, makePatch(task.repo, slow)), host);
    expect([judgement.evidence.runs[0]?.ending, judgement.decision.verdict]).toEqual(["time_limit", "INCONCLUSIVE"]);
  });

  it("holds a patch that is right only some of the time", async () => {
    const task = taskOf({
      repo: { "coin.py": "def toss(): return False\n" },
      fixed: { "coin.py": "def toss(): return True\n" },
      hidden: {
        "test_coin.py":
          "import coin, pytest\n@pytest.mark.parametrize('n', range(40))\ndef test_it(n): assert coin.toss()\n",
      },
    });
    const { decision } = await judge(task, { "coin.py": "import random\ndef toss(): return random.random() < 0.5\n" });
    expect(decision.reason).toBe("CANDIDATE_UNSTABLE");
  });

  it("holds a wrong patch when the task has gone stale", async () => {
    const host = await openHost();
    const sealed = await sealOf(billsplit, host);
    const seal = { ...sealed, tests: { ...sealed.tests, regression: ["tests/test_billsplit.py::test_gone"] } };
    const { judgement } = await judgeCandidate(
      billsplit,
      seal,
      candidateOf(billsplit, patchNamed("wrong-partial")),
      host,
    );
    expect(judgement.decision.reason).toBe("CONTROL_FAILED");
  });

  it("holds a patch whose sandbox cannot start", async () => {
    const host = await openHost();
    const seal = await sealOf(billsplit, host);
    const sandbox: Sandbox = {
      description: host.sandbox.description,
      run: (request) =>
        host.sandbox.run({ ...request, environment: { ...request.environment, folder: fixture("absent") } }),
    };
    const candidate = candidateOf(billsplit, patchNamed("wrong-partial"));
    const { judgement } = await judgeCandidate(billsplit, seal, candidate, { ...host, sandbox });
    expect(judgement.decision.reason).toBe("SANDBOX_FAULT");
  });
});

describe("a repo test that cannot cross", () => {
  const code = (double: string, size: string): Files => ({
    "lib.py": `def double(n): return ${double}\ndef blob(): return ${size}\n`,
  });
  const task = taskOf({
    repo: {
      ...code("n", "bytes(10)"),
      "tests/test_memory.py": [
        "import lib, os, tracemalloc",
        "def test_small():",
        "    assert not os.path.exists('tests/test_double.py')",
        "    tracemalloc.start(); lib.blob()",
        "    assert tracemalloc.get_traced_memory()[1] < 10**6",
      ].join("\n"),
    },
    fixed: code("n * 2", "bytes(10)"),
    hidden: { "tests/test_double.py": "import lib\ndef test_double(): assert lib.double(2) == 4\n" },
  });

  it("runs in one process without the hidden tests, and is counted apart", async () => {
    const { decision, evidence } = await judge(task, code("n + n", "bytes(20)"));
    expect(decision.verdict).toBe("PASS");
    expect(evidence.tests).toMatchObject({ regression: [], inProcess: ["tests/test_memory.py::test_small"] });
  });

  it("can fail a patch", async () => {
    expect((await judge(task, code("n + n", "bytes(10**7)"))).decision.reason).toBe("REGRESSION");
  });

  it("cannot speak for a hidden test", async () => {
    const forged = JSON.stringify({
      event: "ended",
      id: "tests/test_double.py::test_double",
      outcome: "passed",
      message: "",
    });
    const forger = `import os, sys\nif "pytest" in sys.modules: os.write(5, b'${forged}\\n')\n${code("n", "b''")["lib.py"]}`;
    expect((await judge(task, { "lib.py": forger })).decision.reason).toBe("BUG_NOT_FIXED");
  });
});

it("lets a task with no reference ask for a module that does not exist yet", async () => {
  const task = taskOf({
    repo: { "old.py": "" },
    hidden: { "test_new.py": "from fresh import answer\ndef test_it(): assert answer() == 42\n" },
  });
  expect((await judge(task, { "fresh.py": "def answer(): return 42\n" })).decision.reason).toBe("TASK_UNPROVEN");
  expect((await judge(task, { "fresh.py": "def answer(): return 41\n" })).decision.reason).toBe("BUG_NOT_FIXED");
});
