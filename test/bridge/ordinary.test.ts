import { describe, expect, it } from "vitest";
import type { SessionResult } from "../../services/verdict/runner/test-runner.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import { fixture, LIMITS, runnerFor, taskOf } from "../support/tasks.js";

const RECORDING = { kind: "recording", stopChattyTests: false } as const;

function troubles({ tests, unloaded, ending, message }: SessionResult): string[] {
  const troubled = [...unloaded.values(), ...tests.values()].filter(
    ({ outcome, declined, doubted }) => outcome !== "passed" || declined || doubted,
  );
  return [
    ...(ending === "completed" && tests.size > 0 ? [] : [`${ending}: ${message}`]),
    ...troubled.map(({ id, message, remarks }) => `${id}: ${message} ${remarks.join()}`),
  ];
}

describe("ordinary tests", () => {
  it("pass across the bridge just as they do in one process", async () => {
    const task = loadTask(fixture("ordinary"));
    const runner = await runnerFor(task);
    const session = { code: task.repo, limits: LIMITS };
    const alone = await runner.run({ ...session, mode: { kind: "diagnosing" } });
    const recorded = await runner.run({ ...session, mode: RECORDING });
    const judged = await runner.run({ ...session, mode: { kind: "judging", delegations: recorded.delegations } });

    expect([alone, recorded, judged].map(troubles)).toEqual([[], [], []]);
    expect([...judged.tests.keys()]).toEqual([...alone.tests.keys()]);
    expect(judged.shared).toEqual({ declined: false, doubted: false, remarks: [] });
    expect(judged.droppedOptions).toEqual(["--cov", "--cov-report=term", "-n"]);
  });

  it.each(["prepend", "importlib"])("may lie inside the package, with import mode %s", async (mode) => {
    const task = taskOf({
      repo: {
        "pytest.ini": `[pytest]\naddopts = --import-mode=${mode}\n`,
        "pack/__init__.py": "from .where import where\n",
        "pack/where.py": "import os\ndef where():\n    return os.listdir('/repo/pack/tests')\n",
        "pack/tests/__init__.py": "NAME = 'test_where.py'\n",
      },
      hidden: {
        "pack/tests/test_where.py":
          "from .. import where\nfrom . import NAME\ndef test_it():\n    assert NAME not in where()\n",
      },
    });
    const runner = await runnerFor(task);
    expect(troubles(await runner.run({ code: task.repo, limits: LIMITS, mode: RECORDING }))).toEqual([]);
  });

  it("take their patches away with them", async () => {
    const task = taskOf({
      repo: { "lib.py": "def use(thing=None): pass\n" },
      hidden: {
        "test_two.py": [
          "import builtins, ipaddress, lib",
          "def test_patches(monkeypatch):",
          "    real = builtins.__import__",
          "    monkeypatch.setattr(builtins, '__import__', lambda name, *_, **__: real(name, fromlist=['_']))",
          "    lib.use()",
          "def test_next(use=lib.use):",
          "    use(ipaddress.ip_address('127.0.0.1'))",
        ].join("\n"),
      },
    });
    const runner = await runnerFor(task);
    expect(troubles(await runner.run({ code: task.repo, limits: LIMITS, mode: RECORDING }))).toEqual([]);
  });

  it("may fail and leave objects behind whose finalizers parse source", async () => {
    const task = taskOf({
      repo: { "lib.py": "" },
      hidden: {
        "test_litter.py": [
          "import ast, gc",
          "class Litter:",
          "    def __init__(self): self.cycle = self",
          "    def __del__(self): ast.parse('1'); Litter()",
          "def test_it():",
          "    Litter(); gc.set_threshold(10, 1, 1)",
          "    assert False",
        ].join("\n"),
      },
    });
    const { ending, tests } = await (await runnerFor(task)).run({ code: task.repo, limits: LIMITS, mode: RECORDING });
    expect([ending, tests.get("test_litter.py::test_it")?.outcome]).toEqual(["completed", "failed"]);
  });

  it("get the repo's package, while pytest keeps its own of the same name", async () => {
    const task = taskOf({
      repo: {
        "pluggy/__init__.py": "MINE = True\n",
        "packaging/__init__.py": "",
        "packaging/version.py": "def Version(text):\n    return 'mine'\n",
      },
      hidden: {
        "tests/test_mine.py": [
          "import pluggy, pytest",
          "from packaging import version",
          "def test_mine():",
          "    assert pluggy.MINE and version.Version('1') == 'mine'",
          "    pytest.importorskip('json', minversion='1.0')",
        ].join("\n"),
      },
    });
    const runner = await runnerFor(task);
    expect(troubles(await runner.run({ code: task.repo, limits: LIMITS, mode: RECORDING }))).toEqual([]);
  });
});
