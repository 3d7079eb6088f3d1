import { join } from "node:path";
import { afterEach, describe, expect, it, vi } from "vitest";
import { applyPatch } from "../../services/verdict/patch/apply-patch.js";
import { taskFromCommit } from "../../services/verdict/task/authoring/task-from-commit.js";
import { GitRepo } from "../tree/git-repo.js";
import { scratch } from "../tree/scratch.js";
import { executable, type Files, link, shown, treeOf } from "../tree/tree-of.js";

const TEST = "def test_it():\n    assert True\n";
const BEFORE: Files = {
  "pkg/__init__.py": "",
  "pkg/core.py": "x = 1\n",
  "tests/test_core.py": TEST,
  "tests/test_old.py": TEST,
};
const FIX: Files = { "pkg/core.py": "x = 2\n" };
const NEW_TESTS: Files = { "tests/test_core.py": `${TEST}# more\n` };
const AFTER: Files = { ...BEFORE, ...FIX, ...NEW_TESTS };

function draftOf(before: Files, after: Files, message?: string) {
  const repo = new GitRepo();
  return taskFromCommit(repo.folder, repo.commit(after, [repo.commit(before)], message), []);
}

afterEach(() => vi.unstubAllEnvs());

it("takes the parent as the base, the tests as hidden and the rest as the reference", async () => {
  const code = {
    ...FIX,
    "bin/run": executable("#!/bin/sh\n"),
    'odd "é".bin': Buffer.from([0, 1]),
    way: link("pkg"),
    "pkg/t_test.py": "",
    "pkg/use.py": "from . import t_test\n",
  };
  const tests = { ...NEW_TESTS, "conftest.py": "# new\n", "testdata/in.csv": "1\n", "tests/expected.txt": "2\n" };
  const message = "Fix: x is 1\n\nIt should be 2.\n\nSigned-off-by: Dev <dev@example.com>\n";
  const { task, notes } = await draftOf(BEFORE, { ...BEFORE, ...code, ...tests }, message);
  expect(shown(task.repo)).toEqual(shown(treeOf(BEFORE)));
  expect(shown(task.hidden)).toEqual(shown(treeOf(tests)));
  expect(shown(applyPatch(task.repo, task.reference!).tree)).toEqual(shown(treeOf({ ...BEFORE, ...code })));
  expect(task.settings).toMatchObject({ title: "Fix: x is 1", inputs: ["testdata/in.csv"], exclude: [] });
  expect(task.bugReport.toString()).toBe("# Fix: x is 1\n\nIt should be 2.\n");
  expect(notes.at(-1)?.message).toContain("may give the fix away");
});

it("takes a merge whole, against its first parent", async () => {
  const repo = new GitRepo();
  const root = repo.commit(BEFORE);
  const parents = [repo.commit({ ...BEFORE, main: "" }, [root]), repo.commit(AFTER, [root])];
  const { task } = await taskFromCommit(repo.folder, repo.commit({ ...AFTER, main: "" }, parents), []);
  expect([task.repo.has("main"), ...task.hidden.keys()]).toEqual([true, "tests/test_core.py"]);
});

it("is not swayed by git's settings, attributes or environment", async () => {
  const attributes = { ".gitattributes": "tests export-ignore\n*.py -diff eol=crlf\n" };
  const repo = new GitRepo();
  const fix = repo.commit({ ...AFTER, ...attributes }, [repo.commit({ ...BEFORE, ...attributes })]);
  const plain = await taskFromCommit(repo.folder, fix, []);
  const home = scratch({
    config: "[diff]\nnoprefix\nexternal = false\n[color]\nui = always\n[core]\nautocrlf\nabbrev = 20\n",
    "git/attributes": "* binary\n",
  });
  vi.stubEnv("GIT_CONFIG_GLOBAL", join(home, "config"));
  vi.stubEnv("XDG_CONFIG_HOME", home);
  vi.stubEnv("GIT_DIR", home);
  vi.stubEnv("GIT_DIFF_OPTS", "--unified=0");
  expect(await taskFromCommit(repo.folder, fix, [])).toEqual(plain);
  expect(shown(plain.task.repo)).toEqual(shown(treeOf({ ...BEFORE, ...attributes })));
  expect(plain.task.reference!.toString()).toContain("-x = 1\n+x = 2\n");
});

it("does not demand tests that the commit deletes or moves", async () => {
  const after = { "pkg/__init__.py": "", ...FIX, "tests/unit/test_core.py": TEST };
  const { task } = await draftOf({ ...BEFORE, "tests/conftest.py": "import gone\n" }, after);
  expect(task.settings.exclude).toEqual(["tests/test_old.py"]);
  expect(task.repo.has("tests/test_core.py")).toBe(false);
  expect(shown(task.hidden)).toEqual(shown(treeOf({ "tests/conftest.py": "", "tests/unit/test_core.py": TEST })));
});

it.each([
  ['[tool.hatch.build.hooks.vcs]\nversion-file = "pkg/_version.py"', '__version__ = version = "2.5.0"'],
  ['[tool.setuptools_scm]\nwrite_to = "pkg/_version.py"\nwrite_to_template = "V = {version!r}"', 'V = "2.5.0"'],
])("writes the version file that a build would (%#)", async (pyproject, text) => {
  const repo = new GitRepo();
  const parent = repo.commit({ ...BEFORE, "pyproject.toml": pyproject });
  const fix = repo.commit({ ...AFTER, "pyproject.toml": pyproject }, [parent]);
  repo.git(["tag", "v2.5.0", parent]);
  repo.git(["tag", "v2.5.1", fix]);
  const { task } = await taskFromCommit(repo.folder, fix, []);
  expect(task.repo.get("pkg/_version.py")?.content.toString()).toContain(text);
});

describe("refuses", () => {
  const refuses = (draft: Promise<unknown>, code: string) =>
    expect(draft).rejects.toMatchObject({ diagnostic: { code } });

  it("a commit that is not a fix with a test", async () => {
    await refuses(draftOf(BEFORE, { ...BEFORE, ...FIX }), "COMMIT_CHANGES_NO_TEST");
    await refuses(draftOf(BEFORE, { ...BEFORE, ...NEW_TESTS, "README.md": "x" }), "COMMIT_CHANGES_NO_CODE");
    await refuses(draftOf({ ...BEFORE, out: link("../x") }, AFTER), "TREE_LINK_UNSAFE");
  });

  it("what it cannot read", async () => {
    const repo = new GitRepo();
    const root = repo.commit(BEFORE);
    await refuses(taskFromCommit(repo.folder, root, []), "COMMIT_HAS_NO_PARENT");
    await refuses(taskFromCommit(repo.folder, "--all", []), "COMMIT_NOT_FOUND");
    await refuses(taskFromCommit(join(repo.folder, "refs"), root, []), "REPO_NOT_FOUND");
    await refuses(taskFromCommit(repo.folder, root, ["-e ."]), "REQUIREMENT_INVALID");
    const shallow = scratch();
    repo.git([
      "clone",
      "--bare",
      "--depth=1",
      `--branch=${repo.commit(AFTER, [root])}`,
      `file://${repo.folder}`,
      shallow,
    ]);
    await refuses(taskFromCommit(shallow, "HEAD", []), "REPO_INCOMPLETE");
  });

  it("a change to a submodule, but only warns of one that stays as it is", async () => {
    const repo = new GitRepo();
    const parent = repo.commit(BEFORE, [], "Start", { lib: "1".repeat(40) });
    const at = (digit: string) =>
      taskFromCommit(repo.folder, repo.commit(AFTER, [parent], "Fix", { lib: digit.repeat(40) }), []);
    await refuses(at("2"), "COMMIT_CHANGES_SUBMODULE");
    expect((await at("1")).notes[0]).toMatchObject({ code: "SUBMODULE_LEFT_OUT", path: "lib" });
  });
});
