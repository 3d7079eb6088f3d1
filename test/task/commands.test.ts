import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Command } from "commander";
import { expect, it, vi } from "vitest";
import { registerTask } from "../../services/cli/commands/task.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import { parseSettings } from "../../services/verdict/task/parse-settings.js";
import { GitRepo } from "../tree/git-repo.js";
import { refusalOf } from "../tree/refusal-of.js";
import { scratch } from "../tree/scratch.js";

/** Runs `fixbond task ...` and returns its standard output. */
async function task(...args: string[]): Promise<string> {
  const program = new Command().exitOverride();
  registerTask(program);
  const output = vi.spyOn(process.stdout, "write").mockReturnValue(true);
  const errors = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  try {
    await program.parseAsync(["task", ...args], { from: "user" });
    return output.mock.calls.map(([text]) => text).join("");
  } finally {
    output.mockRestore();
    errors.mockRestore();
  }
}

it("init makes a skeleton, which says what is still to do", async () => {
  const folder = join(scratch(), "lost-cents");
  expect(await task("init", folder)).toContain(`1. Copy the buggy code, with its own tests, into ${folder}/repo`);
  expect(readdirSync(folder).sort()).toEqual(["bug.md", "hidden", "repo", "task.yaml"]);
  expect(refusalOf(() => loadTask(folder)).message).toContain("repo is empty");
  await expect(task("init", folder)).rejects.toThrow("is not empty");
});

it("init --repo copies what git does not ignore, and its commented settings are valid", async () => {
  const code = { ".gitignore": ".env\nbuild/\n", "app/test/test_bug.py": "", "requirements.txt": "attrs\n" };
  const repo = scratch({ ...code, ".env": "SECRET=1\n", "build/out": "" });
  execFileSync("git", ["init", "--quiet", repo]);
  const folder = join(scratch(), "lost-cents");
  await task("init", folder, "--repo", repo);

  const made = loadTask(folder);
  expect([...made.repo.keys()]).toEqual(Object.keys(code));
  expect([...made.hidden.keys()]).toEqual(["app/test/test_bug_2.py"]);
  expect(made.settings).toMatchObject({ title: "lost cents", requirements: ["attrs"] });
  const uncommented = made.settingsFile.toString().replace(/^# (?![A-Z])/gm, "");
  expect(parseSettings(Buffer.from(uncommented))).toMatchObject({ python: "3.12", limits: { seconds: 60 } });
});

it("from-commit writes a task that loads, with each --require", async () => {
  const repo = new GitRepo();
  const fix = repo.commit({ "app.py": "2", "test_app.py": "# test" }, [repo.commit({ "app.py": "1" })]);
  const folder = join(scratch(), "task");
  const output = await task(
    "from-commit",
    repo.folder,
    fix,
    "--out",
    folder,
    "--require",
    "b",
    "--require",
    "a>1",
    "--json",
  );
  expect(JSON.parse(output)).toMatchObject({ folder, hidden: ["test_app.py"] });
  expect(loadTask(folder).settings.requirements).toEqual(["a>1", "b"]);
});
