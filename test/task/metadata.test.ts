import { execFileSync, spawnSync } from "node:child_process";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { installedMetadata } from "../../services/verdict/task/installed-metadata.js";
import { projectMetadata } from "../../services/verdict/task/project-metadata.js";
import { writeTree } from "../../services/verdict/tree/write-tree.js";
import { scratch } from "../tree/scratch.js";
import { type Files, treeOf } from "../tree/tree-of.js";

const MODULE = '__version__ = "1.2.3"\n\ndef main():\n    return 7\n';
const SCRIPTS = { tool: "my_pkg:main" };

const SETUP_PY = `import setuptools
NAME = "my-pkg"  # setup(name="no")
def read(name): return open(name).read()
setuptools.setup(
    name=NAME, version='1.2.3', long_description=read("README") + """a, (b""",
    package_dir={"": "code"}, packages=setuptools.find_packages("code"),
    entry_points={"console_scripts": ["tool = my_pkg:main [extra]"]},
)
`;

describe("projectMetadata", () => {
  it.each<[string, Files, string]>([
    ["PEP 621", { "pyproject.toml": '[project]\nname="my-pkg"\nversion="1.2.3"\nscripts.tool="my_pkg:main"' }, "src"],
    ["flit", { "pyproject.toml": '[project]\nname="my-pkg"\ndynamic=["version"]\nscripts.tool="my_pkg:main"' }, "lib"],
    [
      "Poetry",
      {
        "pyproject.toml":
          '[tool.poetry]\nname="my-pkg"\nversion="1.2.3"\nscripts.tool="my_pkg:main"\npackages=[{include="my_pkg",from="py"}]',
      },
      "py",
    ],
    [
      "Hatch",
      {
        "pyproject.toml":
          '[project]\nname="my-pkg"\nscripts.tool="my_pkg:main"\n[tool.hatch]\nversion.path="a/b/my_pkg/__init__.py"\nbuild.targets.wheel.packages=["a/b/my_pkg"]',
      },
      "a/b",
    ],
    [
      "setup.cfg",
      {
        "setup.cfg":
          "[metadata]\nname = my-pkg\nversion = attr: my_pkg.__version__\n[options]\npackage_dir =\n  = code\n[options.entry_points]\nconsole_scripts =\n  tool = my_pkg:main\n",
      },
      "code",
    ],
    ["setup.py", { "setup.py": SETUP_PY }, "code"],
  ])("reads %s", (_, files, root) => {
    const tree = treeOf({ ...files, [`${root}/my_pkg/__init__.py`]: MODULE });
    expect(projectMetadata(tree)).toMatchObject({
      name: "my-pkg",
      version: "1.2.3",
      scripts: SCRIPTS,
      importRoots: [root, ""],
    });
  });

  it("puts pytest's pythonpath first, and leaves out roots that are missing, outside, or a package", () => {
    const files = {
      "pytest.ini": "[pytest]\npythonpath = . plugins ../out absent",
      "plugins/a.py": "",
      "src/__init__.py": "",
    };
    expect(projectMetadata(treeOf(files)).importRoots).toEqual(["", "plugins"]);
  });

  it.each<Files>([
    {},
    { "pyproject.toml": "[project\nname =", "setup.py": `setup(name=${"[".repeat(50_000)}`, "setup.cfg": "  =\n[" },
    { "setup.py": 'setup(name="a" + suffix, version=compute())' },
    { "pyproject.toml": '[project]\nname="../x"\nversion="1/2"\n[project.scripts]\n"../y"="a:b"\nz="a:b;c"' },
  ])("takes nothing from files that are broken, computed or unsafe (%#)", (files) => {
    const nothing = { name: undefined, version: "0.0.0", scripts: {}, entryPoints: {}, importRoots: [""] };
    expect(projectMetadata(treeOf(files))).toEqual(nothing);
  });
});

it("installedMetadata satisfies importlib.metadata, runs scripts and registers no pytest plugin", () => {
  const pyproject = `[project]\nname = "My.Pkg"\nscripts.tool = "my_pkg:main"\nversion = "1.2.3"
[project.entry-points]\npytest11.mine = "my_pkg"\n"my.plugins".one = "my_pkg:main"\n`;
  const installed = installedMetadata(treeOf({ "pyproject.toml": pyproject }));
  const cwd = scratch({ "my_pkg.py": MODULE });
  writeTree(installed, cwd);

  const probe =
    "import importlib.metadata as m; d = m.distribution('my-pkg'); print(d.version, *sorted(d.entry_points.groups))";
  expect(execFileSync("python3", ["-c", probe], { cwd }).toString()).toBe("1.2.3 console_scripts my.plugins\n");
  expect(installed.get("bin/tool")?.kind).toBe("executable");
  expect(spawnSync("python3", [join(cwd, "bin/tool")], { env: { ...process.env, PYTHONPATH: cwd } }).status).toBe(7);
});
