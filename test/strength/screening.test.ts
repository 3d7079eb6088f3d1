import { describe, expect, it } from "vitest";
import type { RunRequest, RunResult, Sandbox } from "../../sandbox/sandbox.js";
import type { Host } from "../../services/verdict/host.js";
import { screenTask } from "../../services/verdict/screening/screen-task.js";
import type { Seal } from "../../services/verdict/screening/seal.js";
import { sealOf } from "../../services/verdict/screening/seal-store.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import type { Task } from "../../services/verdict/task/task.js";
import { ALL_TESTS } from "../support/slow.js";
import { BILLSPLIT, openHost, taskOf } from "../support/tasks.js";

async function measure(task: Task, more: Partial<Host> = {}): Promise<Seal> {
  return screenTask(task, { ...(await openHost()), strengthSeconds: 200, ...more });
}

const codesOf = ({ diagnostics }: Seal) =>
  diagnostics.map(({ code }) => code).filter((code) => code !== "NO_REGRESSION_TESTS");
const wrongOf = ({ survivors }: Seal) => survivors!.filter(({ evidence }) => evidence);

/** A module `m` with one hidden test of these lines. */
function moduleTask(base: string, fixed: string, lines: string[], report = "It is wrong."): Task {
  const test = `from m import *\n\ndef test_it():\n${lines.map((line) => `    ${line}\n`).join("")}`;
  const task = taskOf({
    repo: { "m.py": base },
    fixed: { "m.py": fixed },
    hidden: { "tests/test_it.py": test },
    settings: { runs: 1 },
  });
  return { ...task, bugReport: Buffer.from(report) };
}

const tidy = (body: string) => `def tidy(text):\n    return ${body}\n`;
const stripping = (lines: string[], report?: string) => moduleTask(tidy("text"), tidy("text.strip()"), lines, report);

describe("wrong fixes", () => {
  it.runIf(ALL_TESTS)(
    "do not warn of the example's tests, although two mutants that are as right as the reference pass",
    async () => {
      const seal = await measure(loadTask(BILLSPLIT));
      expect(codesOf(seal)).toEqual([]);
      expect(seal.strength).toMatchObject({ tried: 11, caught: 11, undecided: 0 });
      expect(seal.survivors).toEqual([
        { change: expect.stringContaining("`total < 0` becomes `total <= 0`"), patch: expect.any(String) },
        { change: expect.stringContaining("`0` becomes `1`"), patch: expect.any(String) },
      ]);
    },
  );

  it("leave out each hunk, but not one of documentation or imports, and spare a refactoring", async () => {
    const base = [
      '"""Old."""',
      "def head(text):\n    return text",
      "def tail(text):\n    return text",
      "def size(text):\n    return len(text) * 2",
    ];
    const fixed = [
      '"""New."""\nimport string',
      "def head(text):\n    return string.capwords(text)",
      "def tail(text):\n    return text.title()",
      "def size(text):\n    return 2 * len(text)",
    ];
    const lines = [
      "assert head('a') == 'A'",
      "assert head('b') == 'B'",
      "assert tail('C') == 'C'",
      "assert size('ab') == 4",
    ];
    const seal = await measure(moduleTask(base.join("\n\n") + "\n", fixed.join("\n\n") + "\n", lines));
    expect(codesOf(seal)).toEqual(["WEAK_TESTS"]);
    expect(seal.strength).toMatchObject({ tried: 3, caught: 2, undecided: 0 });
    expect(seal.survivors).toEqual([
      expect.objectContaining({
        change: "the change at m.py:8 is left out",
        evidence: expect.stringContaining("`tail('c')` gives 'C'"),
      }),
      { change: "the change at m.py:11 is left out", patch: expect.any(String) },
    ]);
  });

  it("break a branch of the fix that no test takes", async () => {
    const fixed =
      "def tidy(text):\n    if type(text) in [bytes]:\n        return text.decode()\n    return text.title()\n";
    const seal = await measure(moduleTask(tidy("text"), fixed, ["assert tidy('a') == 'A'", "assert tidy('b') == 'B'"]));
    expect(wrongOf(seal)).toMatchObject([{ change: "`return text.decode()` becomes an error at m.py:3" }]);
  });

  it("special-case the tests' only example if the report has none, also in a generator and on Windows", async () => {
    const words = (each: string) =>
      `\ufeffclass Text(str):\r\n    def words(self, gap):\r\n        yield from ${each}\r\n`;
    const lines = ["assert list(Text('é,b').words(',')) == ['é', 'b']"];
    const seal = await measure(moduleTask(words("self.split()"), words("self.split(gap)"), lines));
    expect(wrongOf(seal)).toMatchObject([
      {
        change: "only one example is fixed, that of tests/test_it.py::test_it",
        patch: expect.stringContaining("+        if gap == ',' and str(self) == '\\xe9,b':\r\n"),
      },
    ]);
  });

  it.runIf(ALL_TESTS)("special-case all of the report's examples, and never a test's other one", async () => {
    const report = "```\n>>> tidy(' a')\n' a'\n```\nAnd tidy('b ') is wrong (too).";
    const repeating = await measure(stripping(["assert tidy(' a') == 'a'", "assert tidy('b ') == 'b'"], report));
    expect(wrongOf(repeating)).toMatchObject([{ change: "only the bug report's examples are fixed" }]);
    expect(codesOf(await measure(stripping(["assert tidy(' c ') == 'c'"], report)))).toEqual([]);
  });

  it.runIf(ALL_TESTS)("are not shown wrong by chance, and are caught if they hang", async () => {
    const draw = (body: string) => `import random\n\ndef draw(n):\n${body}`;
    const fixed = draw("    while n > 9:\n        n -= 9\n    return n + random.uniform(0.1, 0.9)\n");
    const lines = ["assert int(draw(10)) == 1", "assert int(draw(9)) == 9", "assert int(draw(30)) == 3"];
    const seal = await measure(moduleTask(draw("    return n\n"), fixed, lines));
    expect(seal.survivors).toEqual([
      { change: expect.stringContaining("`random.uniform(0.9, 0.1)`"), patch: expect.any(String) },
    ]);
    expect(seal.strength).toMatchObject({ undecided: 0 });
  });
});

describe("trouble on the host", () => {
  const task = stripping(["assert tidy(' a') == 'a'"]);

  /** A real sandbox, until the wrong fixes have been derived. */
  async function troubled(trouble: (request: RunRequest, real: Sandbox) => Promise<RunResult>): Promise<Sandbox> {
    const { sandbox } = await openHost();
    let isDerived = false;
    return {
      description: sandbox.description,
      run(request) {
        if (isDerived) return trouble(request, sandbox);
        isDerived = request.judge.args.includes("fixbond_bridge.strength.derive");
        return sandbox.run(request);
      },
    };
  }
  const ended = (ending: RunResult["ending"]) => async (): Promise<RunResult> => ({
    ending,
    milliseconds: 1,
    peakMemoryMb: 1,
    output: { judge: "", subject: "" },
  });

  it.each([
    ["a broken sandbox", ended({ kind: "fault", cause: "It was killed." })],
    ...(ALL_TESTS ? [["a host too busy for the reference too", ended({ kind: "time_limit" })] as const] : []),
  ])("neither catches nor warns: %s", async (_, trouble) => {
    const seal = await measure(task, { sandbox: await troubled(trouble) });
    expect(seal).toMatchObject({ admitted: true, strength: { tried: 0, caught: 0, undecided: 1 }, survivors: [] });
    expect(codesOf(seal)).toEqual(["STRENGTH_INCOMPLETE"]);
  });

  it.runIf(ALL_TESTS)("counts no catch by a test that then fails on the reference too", async () => {
    const failing = await troubled((request, real) => {
      const onEvent = (line: string) => request.onEvent(line.replace('"passed"', '"failed"'));
      return real.run({ ...request, onEvent });
    });
    expect((await measure(task, { sandbox: failing })).strength).toMatchObject({ caught: 0, undecided: 1 });
  });

  it.runIf(ALL_TESTS)("says that the budget ran out, and screens again only for a larger one", async () => {
    const slow = stripping(["import time; time.sleep(0.6)", "assert tidy(' a') == 'a'"]);
    const host = { ...(await openHost()), strengthSeconds: 1 };
    const seal = await sealOf(slow, host);
    expect(seal).toMatchObject({ admitted: true, strength: { tried: 0, undecided: 1, seconds: 1 } });
    expect(seal.diagnostics).toContainEqual(expect.objectContaining({ code: "STRENGTH_INCOMPLETE", severity: "note" }));
    expect((await sealOf(slow, host)).salt).toBe(seal.salt);
    expect((await sealOf(slow, { ...host, strengthSeconds: 2 })).strength?.seconds).toBe(2);
  });
});
