import { describe, expect, it } from "vitest";
import { parseSettings } from "../../services/verdict/task/parse-settings.js";
import { setAsideTests } from "../../services/verdict/task/set-aside.js";
import { isTestByName, testLayout } from "../../services/verdict/task/test-layout.js";
import { type Files, link, shown, treeOf } from "../tree/tree-of.js";

const TEST = "import pkg.core\n\ndef test_it():\n    assert pkg.core.one() == 1\n";
const CODE = "def one():\n    return 1\n";
const PACKAGE: Files = { "pkg/__init__.py": "", "pkg/core.py": CODE };
const ini = (options: string): Files => ({ "pytest.ini": `[pytest]\n${options}\n` });

function taskOf(files: Files, yaml = "") {
  return { repo: treeOf(files), settings: parseSettings(Buffer.from(`title: x\n${yaml}`)) };
}

describe("testLayout", () => {
  it.each<[name: string, tests: Files, source: Files, yaml?: string]>([
    [
      "tests/ with all that it holds",
      { "tests/test_a.py": TEST, "tests/support.py": CODE, "tests/data/x.json": "", "conftest.py": "" },
      {},
    ],
    [
      "tests inside the package",
      { "pkg/tests/__init__.py": "", "pkg/test/unit/test_a.py": TEST, "pkg/test/base.py": CODE },
      {},
    ],
    [
      "tests beside the code",
      { "pkg/test_core.py": TEST, "pkg/core_test.py": TEST, "pkg/tests.py": TEST },
      { "pkg/contest.py": CODE },
    ],
    ["testing/ that holds tests", { "testing/unit/test_a.py": TEST, "testing/support.py": CODE }, {}],
    ["testing/ that is declared", { "testing/support.py": CODE }, ini("testpaths = testing")],
    [
      "a shipped test/ and testing/",
      {},
      { "pkg/test/__init__.py": "", "pkg/test/client.py": CODE, "pkg/testing/tools.py": CODE },
    ],
    [
      "a shipped testing/ with tests of its own",
      { "pkg/testing/tests/test_a.py": TEST },
      { "pkg/testing/tools.py": CODE },
    ],
    [
      "a module only named like a test",
      {},
      { "pkg/tests.py": "def test_odd(n):\n    return n % 2\n", "pkg/env.py": "from .tests import test_odd\n" },
    ],
    ["testpaths naming the package", { "pkg/test_all.py": TEST }, ini("testpaths = pkg")],
    ["repo_tests naming the package", { "pkg/test_core.py": TEST }, {}, "repo_tests: [pkg]"],
    ["repo_tests naming the root", { "test_core.py": TEST }, { "tool.py": CODE }, "repo_tests: ."],
    [
      "a second package that is declared",
      { "two/test_more.py": TEST },
      { "two/more.py": CODE, ...ini("testpaths = two") },
    ],
    [
      "docs among the testpaths",
      { "tests/test_a.py": TEST },
      { "docs/conf.py": CODE, "docs/use.rst": "", ...ini("testpaths = tests docs") },
    ],
    ["a declared folder of any name", { "qa/test_a.py": TEST, "qa/support.py": CODE }, {}, "repo_tests: qa"],
    ["a declared file of any name", { "checks.py": TEST }, {}, "repo_tests: [checks.py, pkg/core.py]"],
    [
      "python_files",
      { "pkg/check_core.py": TEST },
      { "pyproject.toml": '[tool.pytest.ini_options]\npython_files = ["check_[a-z]*.py"]' },
    ],
    [
      "python_files that matches everything",
      { "tests/a.py": TEST },
      { "setup.cfg": "[tool:pytest]\npython_files = *.py\n" },
    ],
  ])("%s", (_, tests, source, yaml) => {
    const task = taskOf({ ...PACKAGE, ...tests, ...source }, yaml);
    expect([...task.repo.keys()].filter(testLayout(task).isTest)).toEqual(Object.keys(tests));
  });

  it("judges paths that the repo does not have", () => {
    const { isTest } = testLayout(taskOf({ ...PACKAGE, "pkg/test/client.py": CODE }));
    const tests = ["tests/support.py", "pkg/test_new.py", "pkg/sub/conftest.py"];
    expect([...tests, "pkg/new.py", "pkg/test/more.py"].filter(isTest)).toEqual(tests);
    expect([...tests, "pkg/new.py", "latest/x.py", "test_data.json"].filter(isTestByName)).toEqual(tests);
  });
});

describe("setAsideTests", () => {
  const base: Files = {
    ...PACKAGE,
    "tests/test_a.py": TEST,
    "tests/test_b.py": TEST,
    "tox.ini": "[pytest]\naddopts = -x\n",
  };
  const fix: Files = { "pkg/core.py": "fixed" };
  const setAside = (patched: Files) => {
    const result = setAsideTests(taskOf(base), treeOf(patched));
    return { files: shown(result.tree), setAside: result.setAside };
  };

  it("undoes edits, additions and deletions, and keeps the fix", () => {
    const added = { "conftest.py": "", "pkg/test_new.py": TEST, "pytest.ini": "", "sub/.pytest.toml": "" };
    expect(setAside({ ...PACKAGE, ...fix, ...added, "tests/test_a.py": "", "tox.ini": base["tox.ini"]! })).toEqual({
      files: shown(treeOf({ ...base, ...fix })),
      setAside: [...Object.keys(added), "tests/test_a.py", "tests/test_b.py"],
    });
  });

  it("keeps new modules with a test's name that the fix imports, even through one another", () => {
    const needed = {
      "pkg/core.py": "from . import (\n    ratio_test,  # new\n)\nimport tests.extra, conftest\n",
      "pkg/ratio_test.py": "from pkg.test_statistic import t\n",
      "pkg/test_statistic.py": "t = 1\n",
    };
    expect(setAside({ ...base, ...needed, "conftest.py": "", "tests/extra.py": "" })).toEqual({
      files: shown(treeOf({ ...base, ...needed })),
      setAside: ["conftest.py", "tests/extra.py"],
    });
  });

  it("restores a test folder that the patch replaced with a link", () => {
    const { files, setAside: paths } = setAside({ ...PACKAGE, "tox.ini": base["tox.ini"]!, tests: link("pkg") });
    expect(files).toEqual(shown(treeOf(base)));
    expect(paths).toContain("tests");
  });

  it("keeps a shared settings file, and lists it only if pytest's section changed", () => {
    const edited = {
      ...base,
      "tox.ini": "[pytest]\naddopts = -k nothing\n",
      "pyproject.toml": '[project]\nname = "pkg"\n',
    };
    expect(setAside(edited)).toEqual({ files: shown(treeOf(edited)), setAside: ["tox.ini"] });
  });
});
