import { expect, it } from "vitest";
import { choosePython } from "../../services/verdict/task/authoring/choose-python.js";
import { inferRequirements } from "../../services/verdict/task/authoring/infer-requirements.js";
import { type Files, treeOf } from "../tree/tree-of.js";

const TESTS = `import pytest, yaml
from unittest import mock
from freezegun import freeze_time

@pytest.mark.timeout(5)
def test_it(mocker, benchmark):
    assert True
`;

function infer(files: Files, given: string[] = [], hidden: Files = {}) {
  return inferRequirements({ trees: [treeOf({ "tests/test_it.py": TESTS, ...files })], hidden: treeOf(hidden), given });
}

const PYPROJECT = `[project]
name = "app"
dependencies = ["attrs>=23", "six<2; python_version<'3.11'", "six; python_version>='3.11'", "own @ https://example.com/own.zip"]
optional-dependencies.tests = ["app[all]", "pytest>=9", "pytest-cov", "pytest-mock", "pytest-asyncio", "pytest-benchmark", "mock", "freezegun"]
[dependency-groups]
dev = ["ruff", "PyYAML>=6", "pytest-timeout", { include-group = "docs" }]
[tool.pytest.ini_options]
asyncio_mode = "auto"
`;

it("takes the dependencies, and only those development packages that the tests use", () => {
  const { requirements, notes } = infer({ "pyproject.toml": PYPROJECT }, ["attrs==22.1", "extra"]);
  expect(requirements).toEqual([
    "PyYAML>=6",
    "attrs==22.1",
    "extra",
    "freezegun",
    "pytest-asyncio",
    "pytest-mock",
    "pytest-timeout",
    "six; python_version>='3.11'",
    "six<2; python_version<'3.11'",
  ]);
  expect(notes).toMatchObject([{ code: "REQUIREMENT_LEFT_OUT", message: expect.stringContaining("own @") }]);
});

it("takes a benchmark plugin only for hidden tests", () => {
  expect(infer({ "pyproject.toml": PYPROJECT }, [], { "tests/test_it.py": TESTS }).requirements).toContain(
    "pytest-benchmark",
  );
});

it.each<[string, Files]>([
  [
    "setup.py",
    {
      "setup.py":
        'NEEDS = ["attrs>=0.3,<0.4"]\nsetup(install_requires=NEEDS, extras_require=dict(test=["freezegun", "tox"]))',
    },
  ],
  [
    "setup.cfg and tox.ini",
    {
      "setup.cfg": "[options]\ninstall_requires =\n  attrs>=0.3,<0.4\n",
      "tox.ini": "[testenv]\ndeps =\n  -r x.txt\n  freezegun\n",
    },
  ],
  [
    "requirements files",
    {
      "requirements.txt": "# pins\nattrs>=0.3,<0.4 \\\n  --hash=sha256:00\n",
      "requirements/dev.txt": "-e .\nfreezegun  # time\nblack\n",
    },
  ],
  [
    "Poetry",
    {
      "pyproject.toml":
        '[tool.poetry.dependencies]\npython = "^3.9"\nattrs = "^0.3"\nrich = { version = "*", optional = true }\n[tool.poetry.group.dev.dependencies]\nfreezegun = "*"',
    },
  ],
])("reads %s", (_, files) => {
  expect(infer(files).requirements).toEqual(["attrs>=0.3,<0.4", "freezegun"]);
});

it.each([
  [">=3.8", undefined, []],
  [">=2.7, !=3.0.*, <4", undefined, []],
  ["~=3.9", undefined, []],
  [">3.11", undefined, []],
  [">=3.12", "3.13", []],
  ["<3.11", "3.10", ["PYTHON_UNSUITED"]],
  ["==3.12.*", "3.12", ["PYTHON_UNSUITED"]],
  ["<3.8", undefined, ["PYTHON_UNSUITED"]],
])("for requires-python %s on a host with 3.11 and 3.13, sets %s", async (wanted, expected, codes) => {
  const tree = treeOf({ "pyproject.toml": `[project]\nrequires-python = "${wanted}"` });
  const { python, notes } = await choosePython(tree, [{ version: "3.11.7" }, { version: "3.13.1" }]);
  expect([python, notes.map(({ code }) => code)]).toEqual([expected, codes]);
});
