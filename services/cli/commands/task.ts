import { join } from "node:path";
import type { Command } from "commander";
import type { Draft } from "../../verdict/task/authoring/task-from-commit.js";
import { diagnosticLines, examples, printJson, printLines } from "../output.js";

/** Returns the `task` command, to which others add their own subcommands. */
export function registerTask(program: Command): Command {
  const task = program.command("task").description("make and export tasks, and keep them on a service");
  task.addHelpText(
    "after",
    examples("fixbond task init my-bug --repo ~/src/app", "fixbond task from-commit ~/src/app 3f9a01b --out my-bug"),
  );
  task
    .command("init")
    .description("start a task, to be filled in")
    .argument("<dir>", "a folder that is new or empty")
    .option("--repo <path>", "copy the buggy code from here, and infer its requirements")
    .option("--json", "print one JSON object")
    .addHelpText("after", examples("fixbond task init my-bug", "fixbond task init ../my-bug --repo ."))
    .action(init);
  task
    .command("from-commit")
    .description("make a task from a real fix: its parent is the base, and its tests are the hidden tests")
    .argument("<repo>", "a git repository on this machine, bare or not")
    .argument("<sha>", "the commit that fixes the bug, or any other name for it")
    .requiredOption("--out <dir>", "a folder that is new or empty")
    .option("--require <package>", "a package that the tests need, besides those inferred; may be repeated", collect)
    .option("--json", "print one JSON object")
    .addHelpText(
      "after",
      examples(
        "fixbond task from-commit ~/src/app 3f9a01b --out my-bug",
        'fixbond task from-commit . HEAD --out ../my-bug --require freezegun --require "attrs>=23"',
      ),
    )
    .action(fromCommit);
  return task;
}

function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

async function init(folder: string, options: { repo?: string; json?: boolean }): Promise<void> {
  const { skeletonTask } = await import("../../verdict/task/authoring/skeleton-task.js");
  const draft = await skeletonTask(folder, options.repo);
  const [test = ""] = draft.task.hidden.keys();
  const steps = [
    ...(draft.task.repo.size === 0 ? [`Copy the buggy code, with its own tests, into ${join(folder, "repo")}`] : []),
    `Describe the bug in ${join(folder, "bug.md")}, and check ${join(folder, "task.yaml")}`,
    `Write tests that show it in ${join(folder, "hidden", test)}`,
    `If you have a fix, save its diff as ${join(folder, "reference.patch")}`,
    `Run: fixbond screen ${folder}`,
  ];
  const lines = [`Started a task in ${folder}. Next:`, ...steps.map((step, index) => `  ${index + 1}. ${step}`)];
  await save(draft, folder, lines, options.json);
}

async function fromCommit(
  repo: string,
  sha: string,
  { out, require: given = [], json }: { out: string; require?: string[]; json?: boolean },
): Promise<void> {
  const { taskFromCommit } = await import("../../verdict/task/authoring/task-from-commit.js");
  const draft = await taskFromCommit(repo, sha, given);
  const { settings, hidden } = draft.task;
  const lines = [
    `Made the task "${settings.title}" in ${out}`,
    `  hidden tests: ${[...hidden.keys()].join(", ")}`,
    `  requirements: ${settings.requirements.join(", ") || "none"}`,
    `Next: fixbond screen ${out}`,
  ];
  await save(draft, out, lines, json);
}

async function save({ task, notes }: Draft, folder: string, lines: readonly string[], json = false): Promise<void> {
  const { writeTask } = await import("../../verdict/task/write-task.js");
  writeTask(task, folder);
  if (json) {
    const { title, requirements } = task.settings;
    printJson({ folder, title, requirements, hidden: [...task.hidden.keys()], diagnostics: notes });
  } else {
    printLines(notes.flatMap(diagnosticLines), process.stderr);
    printLines(lines);
  }
}
