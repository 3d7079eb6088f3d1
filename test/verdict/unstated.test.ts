import fc from "fast-check";
import { expect, it } from "vitest";
import { buildEnvironment } from "../../sandbox/environment/build-environment.js";
import { resolveEnvironment } from "../../sandbox/environment/resolve-environment.js";
import { screenTask } from "../../services/verdict/screening/screen-task.js";
import { findSuspects } from "../../services/verdict/unstated/find-suspects.js";
import { mayIntroduce } from "../../services/verdict/unstated/may-introduce.js";
import { openHost, taskOf } from "../support/tasks.js";
import { treeOf } from "../tree/tree-of.js";

const BASE = "def double(n):\n    return n\n";
const OWN = "import lib\ndef test_zero(): assert lib.double(0) == 0\n";

async function warningsOf(fixed: string, hidden: string, report: string): Promise<string[]> {
  const task = taskOf({
    repo: { "lib.py": BASE, "tests/test_own.py": OWN },
    fixed: { "lib.py": fixed },
    hidden: { "tests/test_new.py": `import lib, pytest\ndef test_two(): assert lib.double(2) == 4\n${hidden}` },
  });
  const { admitted, diagnostics } = await screenTask({ ...task, bugReport: Buffer.from(report) }, await openHost());
  expect(admitted, JSON.stringify(diagnostics)).toBe(true);
  return diagnostics.map(
    ({ code, path, message }) => `${code} ${path?.split("::")[1]}: ${message.split(", which")[0]}`,
  );
}

it("warns once of each thing, and names a test that needs it", async () => {
  const fixed = `
class TooBig(ValueError):
    def advice(self): return 1
def double(n, ceiling=99):
    if n < 0: raise ValueError(f"{n} is below zero")
    if n > ceiling: raise TooBig
    return n * 2
`;
  const hidden = `
from lib import TooBig
@pytest.mark.parametrize("n, words", [(-1, r"-\\d is below\\s+zero"), (-2, "below")], ids="ab")
def test_negative(n, words):
    with pytest.raises(ValueError, match=words): lib.double(n)
def test_big():
    with pytest.raises(TooBig) as caught: lib.double(100)
    assert caught.value.advice()
def test_option(): assert lib.double(100, ceiling=100) == 200
`;
  expect(await warningsOf(fixed, hidden, "It should double.")).toEqual([
    'UNSTATED_REQUIREMENT test_negative[a]: It needs words of the text "{} is below zero"',
    'UNSTATED_REQUIREMENT test_big: It needs the name "TooBig"',
    'UNSTATED_REQUIREMENT test_big: It needs the method or attribute "advice"',
    'UNSTATED_REQUIREMENT test_option: It needs the keyword "ceiling"',
  ]);
});

it("sees a name that only conftest.py imports", async () => {
  const task = taskOf({
    repo: { "lib.py": BASE, "tests/test_own.py": OWN },
    fixed: { "lib.py": "from factors import TWO\ndef double(n): return n * TWO\n", "factors.py": "TWO = 2\n" },
    hidden: {
      "tests/new/conftest.py": "import pytest, factors\n@pytest.fixture\ndef four(): return 4\n",
      "tests/new/test_new.py": "import lib\ndef test_two(four): assert lib.double(2) == four\n",
    },
  });
  const { diagnostics } = await screenTask(task, await openHost());
  expect(diagnostics.filter(({ code }) => code.startsWith("UNSTATED"))).toMatchObject([
    { path: "tests/new/test_new.py::test_two", message: expect.stringContaining('needs the module "factors"') },
  ]);
});

it("clears suspects that no test needs, and those that a library defines", async () => {
  const fixed = `
import collections, json
class Encoder(json.JSONEncoder):
    def default(self, value): return list(value)
class Box:
    def most_common(self): return collections.Counter("aa").most_common()
def double(n):
    if n < 0: raise ValueError("a strange number")
    return n * Box().most_common()[0][1]
`;
  const hidden = `
import collections
def test_encoder(): assert lib.Encoder().default({1}) == [1]
def test_own_words():
    assert collections.Counter("a").most_common()
    with pytest.raises(ValueError): lib.double(-len("a strange number"))
`;
  expect(await warningsOf(fixed, hidden, "It should double, and have an Encoder for sets.")).toEqual([]);
});

it("reads the report as it was saved, and the title", async () => {
  const fixed = { "lib.py": `def double(n): raise ValueError("can't double a café")\n` };
  const hidden = { "test_new.py": `WORDS = "can't double a café"\n` };
  const task = taskOf({ repo: { "lib.py": BASE }, hidden, fixed });
  const host = await openHost();
  const environment = await buildEnvironment({
    ...host,
    lock: await resolveEnvironment({ ...host, ...task.settings }),
  });
  const count = async (bugReport: Buffer, title = "A bug") => {
    const given = { ...task, bugReport, settings: { ...task.settings, title } };
    return (await findSuspects(given, treeOf(fixed), { ...host, environment }))?.suspects.length;
  };
  expect([
    await count(Buffer.from("Refuse it.")),
    await count(Buffer.from("Refuse it."), "Say: can't double a café"),
    await count(Buffer.from("\ufeffSay “Can’t double\r\na café”.", "utf16le")),
    await count(Buffer.from("Say \x93Can\x92t double a caf\xe9\x94.", "latin1")),
  ]).toEqual([1, 0, 0, 0]);
});

it("starts no sandbox unless the reference brings in a word of the hidden files, however they were saved", () => {
  const base = "def f(\n    n,\n):\n    spare = g(n, 'seats')\n    return spare\n";
  const cases: [from: string, to: string, test: string, expected: boolean][] = [
    ["return spare", "return spare + abs(n)", "assert f(n=1) == spare", false],
    ["return spare", "return other", "assert f(1) is not None", false],
    ["return spare", "return other", "lib.other", true],
    ["return spare", "n.spare = 1", "x.spare", true],
    ["    n,", "    n,\n    spare=1", "f(1, spare=2)", true],
    ["return spare", "raise E('spare seats')", "match='spare'", true],
    ["return spare", "raise E('人数过多')", "match='过多'", true],
    ["return spare", "raise E('it overflows')", "match=r'\\b[Oo]verflow'", true],
  ];
  const saving = fc.constantFrom<(text: string) => string>(
    (text) => text,
    (text) => `\ufeff${text}`,
    (text) => text.replaceAll("\n", "\r\n"),
  );
  const property = fc.property(fc.constantFrom(...cases), saving, saving, ([from, to, test, expected], old, saved) => {
    const repo = treeOf({ "lib.py": old(base), "test_a.py": old("import other\n") });
    const hidden = treeOf({ "test_a.py": saved(`import other\n${test}\n`) });
    expect(mayIntroduce({ repo, hidden }, treeOf({ "lib.py": saved(base.replace(from, to)) }))).toBe(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
