import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";
import { makePatch } from "../../services/verdict/task/authoring/make-patch.js";
import { loadTask } from "../../services/verdict/task/load-task.js";
import { readTree } from "../../services/verdict/tree/read-tree.js";
import { command, fixbond } from "../support/command.js";
import { textOf, withFiles } from "../support/tasks.js";
import { GitRepo } from "../tree/git-repo.js";
import { scratch } from "../tree/scratch.js";

// sqlparse, by Andi Albrecht and others (BSD). The later release fixes several bugs, each with a test.
const BEFORE = "sqlparse==0.5.0 --hash=sha256:714d0a4932c059d16189f58ef5411ec2287a4360f17cdd0edd2d09d4c5087c93";
const AFTER = "sqlparse==0.5.1 --hash=sha256:bb6b4df465655ef332548e24f08e205afc81b9ab86cb1c45657a7ff173a3a00e";

async function sourceOf(pin: string): Promise<Record<string, Buffer>> {
  const [cwd, unpacked] = [scratch({ "pin.txt": pin }), scratch()];
  const download = ["-m", "pip", "download", "--no-deps", "--no-binary", "sqlparse", "-r", "pin.txt", "-d", "."];
  const { status, stderr } = await command(join(packageRoot, ".venv/bin/python"), download, { cwd });
  expect(status, stderr).toBe(0);
  const archive = readdirSync(cwd).find((name) => name.endsWith(".tar.gz"))!;
  await command("tar", ["-xzf", archive, "--strip-components=1", "-C", unpacked], { cwd });
  return Object.fromEntries([...readTree(unpacked)].map(([path, { content }]) => [path, content]));
}

it("passes a real library's real fix, and fails a patch that only adds a comment", { timeout: 600_000 }, async () => {
  const [before, after] = await Promise.all([sourceOf(BEFORE), sourceOf(AFTER)]);
  const repo = new GitRepo();
  const task = join(scratch(), "task");
  const made = await fixbond([
    "task",
    "from-commit",
    repo.folder,
    repo.commit(after, [repo.commit(before)]),
    "--out",
    task,
  ]);
  expect(made.status, made.stderr).toBe(0);
  const check = async (input: Buffer) => JSON.parse((await fixbond(["check", task, "-", "--json"], { input })).stdout);

  const fixed = await check(readFileSync(join(task, "reference.patch")));
  expect(fixed.verdict, JSON.stringify(fixed)).toBe("PASS");
  expect(fixed.counts.regression.passed).toBeGreaterThan(400);

  const base = loadTask(task).repo;
  const commented = withFiles(base, { "sqlparse/sql.py": `${textOf(base, "sqlparse/sql.py")}# A comment.\n` });
  expect(await check(makePatch(base, commented))).toMatchObject({ verdict: "FAIL", reason: "BUG_NOT_FIXED" });
});
