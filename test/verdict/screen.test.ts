import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";
import { FINDING_CODES } from "../../services/verdict/screening/findings.js";
import { screenTask } from "../../services/verdict/screening/screen-task.js";
import { jsonDigest, type Seal } from "../../services/verdict/screening/seal.js";
import { sealOf } from "../../services/verdict/screening/seal-store.js";
import type { Task } from "../../services/verdict/task/task.js";
import { openHost, taskOf } from "../support/tasks.js";

const lines = (...text: string[]): string => `${text.join("\n")}\n`;
const BUGGY = { "lib.py": lines("def double(n): return n") };
const FIXED = { "lib.py": lines("def double(n): return n * 2") };
const OWN = lines("import lib", "def test_zero(): assert lib.double(0) == 0");
const SHOWS_BUG = "def test_two(): assert lib.double(2) == 4";

function task(hidden: string[], rest: Partial<Parameters<typeof taskOf>[0]> = {}): Task {
  return taskOf({
    repo: { ...BUGGY, "tests/test_own.py": OWN },
    fixed: FIXED,
    hidden: { "tests/test_new.py": lines("import lib, pytest", ...hidden) },
    ...rest,
  });
}

async function screen(given: Task): Promise<Seal> {
  return screenTask(given, await openHost());
}

const codes = ({ diagnostics }: Seal): string[] => [...new Set(diagnostics.map(({ code }) => code))];
const names = (ids: readonly string[]): string[] => ids.map((id) => id.slice(id.indexOf("::") + 2));
const coin = (body: string): string[] => [
  "import random",
  "@pytest.mark.parametrize('n', range(40))",
  `def test_coin(n): ${body}`,
];

describe("a task is not admitted", () => {
  it.each<[string, Task, string, RegExp]>([
    [
      "when its tests pass without a fix",
      task(["def test_it(): assert lib.double(0) == 0"]),
      "HIDDEN_TESTS_PASS_ON_BASE",
      /passes/,
    ],
    ["when its reference is wrong", task(["def test_it(): assert lib.double(2) == 5"]), "REFERENCE_FAILS", /4 == 5/],
    ["when it has no hidden test", task([]), "NO_HIDDEN_TESTS", /no new/],
    [
      "when a test needs a missing package",
      task(["import absent_package", SHOWS_BUG]),
      "TESTS_DO_NOT_LOAD",
      /absent_package/,
    ],
    [
      "when its conftest.py is broken",
      task([], { hidden: { "tests/conftest.py": "raise KeyError('oops')\n", "tests/test_new.py": SHOWS_BUG } }),
      "TESTS_DO_NOT_LOAD",
      /oops/,
    ],
    [
      "when a test measures memory",
      task(["import tracemalloc", "def test_it(): tracemalloc.start(); assert lib.double(2) == 4"]),
      "HIDDEN_TEST_CANNOT_CROSS",
      /tracemalloc/,
    ],
    [
      "when a test needs the caller's frame",
      task(["def test_it(): assert lib.caller() == 'test_it'"], {
        fixed: { "lib.py": lines("import sys", "def caller(): return sys._getframe(1).f_code.co_name") },
      }),
      "HIDDEN_TEST_CANNOT_CROSS",
      /only in the process/,
    ],
    [
      "when the bridge would hide the bug from a test",
      task(
        [
          "import weakref",
          SHOWS_BUG,
          "def test_leak():",
          "    ref = weakref.ref(lib.make())",
          "    assert ref() is None",
        ],
        {
          repo: {
            "lib.py": lines(
              BUGGY["lib.py"],
              "class T: pass",
              "kept = []",
              "def make(): kept.append(T()); return kept[-1]",
            ),
          },
          fixed: { "lib.py": lines(FIXED["lib.py"], "class T: pass", "def make(): return T()") },
        },
      ),
      "HIDDEN_TEST_CANNOT_CROSS",
      /sees the bug only/,
    ],
    [
      "when the repo's code decides whether a test runs",
      task(["@lib.wrap", SHOWS_BUG], {
        fixed: { "lib.py": lines(FIXED["lib.py"], "def wrap(f): return lambda: f()") },
      }),
      "HIDDEN_TEST_CANNOT_CROSS",
      /wraps it/,
    ],
    [
      "when the reference leaves no room in memory",
      task([SHOWS_BUG], {
        fixed: { "lib.py": lines(FIXED["lib.py"], "big = b'x' * 300 * 2**20") },
        settings: { limits: { memoryMb: 512 } },
      }),
      "REFERENCE_TOO_LARGE",
      /half of 512/,
    ],
    [
      "when the reference leaves no room in time",
      task([SHOWS_BUG], {
        fixed: { "lib.py": lines(FIXED["lib.py"], "import time; time.sleep(1.5)") },
        settings: { limits: { seconds: 4 } },
      }),
      "REFERENCE_TOO_SLOW",
      /time|third/,
    ],
    [
      "when hidden/ replaces the code",
      task([], { hidden: { ...FIXED, "test_a.py": SHOWS_BUG } }),
      "HIDDEN_REPLACES_CODE",
      /stand in/,
    ],
    [
      "when its reference is no patch",
      { ...task([SHOWS_BUG]), reference: Buffer.from("hello") },
      "REFERENCE_DOES_NOT_APPLY",
      /./,
    ],
    [
      "when its requirements conflict",
      task([SHOWS_BUG], { settings: { requirements: ["six==1.16.0", "six==1.15.0"] } }),
      "REQUIREMENTS_UNMET",
      /six/,
    ],
  ])("%s", async (_, given, code, message) => {
    const seal = await screen(given);
    expect([seal.admitted, seal.diagnostics[0]?.code]).toEqual([false, code]);
    expect(seal.diagnostics[0]?.message).toMatch(message);
  });

  it("when a hidden test is flaky on the reference", async () => {
    const seal = await screen(task([SHOWS_BUG, ...coin("assert random.random() < 0.5")]));
    expect([seal.admitted, seal.diagnostics[0]?.code]).toEqual([false, "REFERENCE_FAILS"]);
  });
});

describe("screening sorts the tests", () => {
  it("counts only what is new or changed in an overlaid file as hidden", async () => {
    const file = (cases: string, changed: string, ...more: string[]): string =>
      lines(
        OWN,
        "import pytest",
        `CASES = ${cases}`,
        "@pytest.mark.parametrize('n', CASES)",
        "def test_table(n): assert lib.double(n) >= 0",
        `def test_changed(): ${changed}`,
        ...more,
      );
    const seal = await screen(
      task([], {
        repo: { ...BUGGY, "tests/test_own.py": file("[0]", "pass", "def test_removed(): pass") },
        hidden: { "tests/test_own.py": `# Only a comment.\n${file("[0, 1]", "assert lib", SHOWS_BUG)}` },
      }),
    );
    expect(names(seal.tests.hidden)).toEqual(["test_table[0]", "test_table[1]", "test_changed", "test_two"]);
    expect([names(seal.tests.regression), seal.tests.inProcess]).toEqual([["test_zero"], []]);
    expect(seal.limits.seconds).toBeGreaterThanOrEqual(30);
  });

  it("leaves out tests that are excluded, skipped, flaky or broken, and moves chatty ones", async () => {
    const own = lines(
      OWN,
      "import pytest",
      "def test_broken(): assert False",
      "def test_old_behaviour(): assert lib.double(1) == 1",
      "def test_chatty(): assert not any(lib.double(0) for _ in range(20000))",
      ...coin("assert random.random() < 0.8"),
    );
    const seal = await screen(
      task([SHOWS_BUG, "def test_unfair(): assert False", "@pytest.mark.skip", "def test_later(): pass"], {
        repo: { ...BUGGY, "tests/test_own.py": own },
        settings: { exclude: ["test_unfair", "test_misspelt"] },
      }),
    );
    expect(seal.admitted).toBe(true);
    expect(names(seal.tests.hidden)).toEqual(["test_two"]);
    expect(names(seal.tests.regression).filter((name) => !name.startsWith("test_coin"))).toEqual(["test_zero"]);
    expect(names(seal.tests.inProcess)).toContain("test_chatty");
    expect(codes(seal)).toEqual([
      "HIDDEN_TEST_SKIPPED",
      "REPO_TEST_UNSTEADY",
      "EXCLUSION_UNUSED",
      "REPO_TESTS_IN_PROCESS",
    ]);
  });

  it("finds the tests in a lone tests.py, as unittest does", async () => {
    const seal = await screen(
      task([], { repo: { ...BUGGY, "tests.py": OWN }, hidden: { "tests.py": OWN + lines(SHOWS_BUG) } }),
    );
    expect([names(seal.tests.hidden), names(seal.tests.regression)]).toEqual([["test_two"], ["test_zero"]]);
  });

  it("sees the tests that come after one which the bug crashes", async () => {
    const seal = await screen(
      task([SHOWS_BUG], {
        repo: { "lib.py": lines("import os", "def double(n): return n and os._exit(1)"), "tests/test_own.py": OWN },
      }),
    );
    expect([seal.admitted, names(seal.tests.regression)]).toEqual([true, ["test_zero"]]);
  });

  it("finds the bug in a test that only hidden data changes", async () => {
    const test = lines(
      "import lib, pathlib",
      "def test_data():",
      "    n, doubled = map(int, pathlib.Path('tests/case.txt').read_text().split())",
      "    assert lib.double(n) == doubled",
    );
    const seal = await screen(
      task([], {
        repo: { ...BUGGY, "tests/test_data.py": test, "tests/case.txt": "0 0" },
        hidden: { "tests/case.txt": "2 4" },
      }),
    );
    expect([seal.admitted, names(seal.tests.hidden)]).toEqual([true, ["test_data"]]);
  });

  it("does not let the old copy of a test stand in for one that a table changes", async () => {
    const test = (doubled: number): string =>
      lines("import lib", `DOUBLED = ${doubled}`, "def test_table(): assert lib.double(2) == DOUBLED");
    const unproven = taskOf({
      repo: { ...BUGGY, "tests/test_own.py": test(2) },
      hidden: { "tests/test_own.py": test(4) + lines(SHOWS_BUG) },
    });
    const { admitted, tests } = await screen(unproven);
    expect([admitted, names(tests.hidden).sort(), tests.inProcess]).toEqual([true, ["test_table", "test_two"], []]);
  });
});

it("documents every code", () => {
  const page = readFileSync(join(packageRoot, "docs/verdicts.md"), "utf8");
  expect([...page.matchAll(/^\| `([A-Z_]+)`.*\| (?:error|warning|note) /gm)].map(([, code]) => code)).toEqual(
    FINDING_CODES,
  );
});

describe("seals", () => {
  it("are made once when two callers ask together, and again when a file changes or one is damaged", async () => {
    const host = await openHost();
    const given = task([SHOWS_BUG, "# For the cache."]);
    const [first, second] = await Promise.all([sealOf(given, host), sealOf(given, host)]);
    expect(second).toEqual(first);

    const steps: string[] = [];
    expect(await sealOf(given, { ...host, progress: { ...host.progress, step: (text) => steps.push(text) } })).toEqual(
      first,
    );
    expect(steps).toEqual([]);
    expect((await sealOf({ ...given, bugReport: Buffer.from("Reworded.") }, host)).salt).not.toBe(first.salt);

    writeFileSync(join(host.home, "seals", `${jsonDigest(first)}.json`), JSON.stringify({ ...first, admitted: false }));
    expect(await sealOf(given, host)).toMatchObject({ admitted: true, tests: first.tests });
  });
});
