import { hostInterpreters } from "../../../../sandbox/environment/find-interpreter.js";
import { type Diagnostic, Refusal } from "../../diagnostic.js";
import { changedPaths } from "../../tree/changed-paths.js";
import { nameOf } from "../../tree/paths.js";
import type { Tree } from "../../tree/tree.js";
import { parseSettings } from "../parse-settings.js";
import { PYTEST_FILES } from "../pytest-settings.js";
import { requirementName } from "../requirement.js";
import type { Task } from "../task.js";
import { choosePython } from "./choose-python.js";
import { inferRequirements } from "./infer-requirements.js";
import { makePatch } from "./make-patch.js";
import { type Commit, readCommit } from "./read-commit.js";
import { asTitle, settingsText } from "./settings-text.js";
import { type Split, splitCommit } from "./split-commit.js";
import { missingVersionFiles } from "./version-files.js";

/** A task that has yet to be written, and what its author should know about it. */
export interface Draft {
  readonly task: Task;
  readonly notes: readonly Diagnostic[];
}

const PROSE = /\.(md|rst)$|^(change|news|history|authors|readme)[^.]*(\.txt)?$/i;
const ANSWER = /expect|golden|snapshot|\.(out|ambr|snap)$/i;
const TRAILER = /^([\w-]+-by|Change-Id): .*\n?/gim;

/** Makes a task from a commit that fixes a bug and tests the fix. */
export async function taskFromCommit(repoFolder: string, revision: string, given: readonly string[]): Promise<Draft> {
  checkGiven(given);
  const commit = readCommit(repoFolder, revision);
  const [before, after] = [commit.before.tree, commit.after.tree];
  const submoduleNotes = checkSubmodules(commit);
  const split = splitCommit(before, after);
  checkIsFix(split, revision);

  const { hidden, retired } = split;
  const generated = new Map([...missingVersionFiles(after, commit.lastTag)].filter(([path]) => !before.has(path)));
  const repo: Tree = new Map([...split.repo, ...generated]);
  const { requirements, notes: requirementNotes } = inferRequirements({ trees: [after, before], hidden, given });
  const { python, notes: pythonNotes } = await choosePython(after, hostInterpreters());
  const inputs = [...hidden.keys()].filter((path) => isData(path) && !ANSWER.test(path));

  const [subject = "", ...body] = commit.message.replaceAll("\r\n", "\n").trim().split("\n");
  const title = asTitle(subject);
  const settingsFile = settingsText({ title, python, requirements, exclude: retired, inputs });
  const report = [`# ${title}`, body.join("\n").replace(TRAILER, "").trim()].filter(Boolean).join("\n\n");
  const task = {
    settings: parseSettings(settingsFile),
    settingsFile,
    bugReport: Buffer.from(`${report}\n`),
    reference: makePatch(repo, new Map([...split.fixed, ...generated])),
    repo,
    hidden,
  };

  const listing = (code: string, start: string, paths: readonly string[]): Diagnostic[] =>
    paths.length === 0 ? [] : [{ code, severity: "note", message: `${start}: ${paths.join(", ")}.` }];
  const notes: Diagnostic[] = [
    ...submoduleNotes,
    ...requirementNotes,
    ...pythonNotes,
    ...listing("VERSION_FILE_WRITTEN", "A build would generate these, so they were written", [...generated.keys()]),
    ...listing("TESTS_RETIRED", "The commit removes these tests, so they are excluded", retired),
    ...listing("INPUTS_LISTED", "The code under test may read these hidden files, listed as inputs", inputs),
    {
      code: "BUG_REPORT_FROM_COMMIT",
      severity: "note",
      message: "bug.md and the title are the commit's message, which may give the fix away.",
      hint: "Rewrite them to say what goes wrong and what should happen.",
    },
  ];
  return { task, notes };
}

function isData(path: string): boolean {
  return !path.endsWith(".py") && !PYTEST_FILES.includes(nameOf(path));
}

function checkGiven(given: readonly string[]): void {
  const wrong = given.find((requirement) => requirementName(requirement) === undefined);
  if (wrong === undefined) return;
  throw new Refusal("REQUIREMENT_INVALID", `"${wrong}" is not a package name with optional extras and versions.`, {
    hint: 'Give one package for each --require, such as --require "attrs>=23". URLs and paths are not taken.',
  });
}

function checkSubmodules({ before, after }: Commit): Diagnostic[] {
  const paths = [...new Set([...before.submodules.keys(), ...after.submodules.keys()])];
  const moved = paths.find((path) => before.submodules.get(path) !== after.submodules.get(path));
  if (moved !== undefined) {
    throw new Refusal(
      "COMMIT_CHANGES_SUBMODULE",
      `The commit changes the submodule ${moved}, which no patch can carry.`,
      {
        hint: "Make the task from the submodule's own repository, or start one with `fixbond task init`.",
        path: moved,
      },
    );
  }
  return paths.map((path) => ({
    code: "SUBMODULE_LEFT_OUT",
    severity: "warning",
    message: `The submodule ${path} is not in the task.`,
    hint: "If the tests need it, copy its files into repo/.",
    path,
  }));
}

function checkIsFix({ repo, fixed, hidden }: Split, revision: string): void {
  if (![...hidden].some(([path, { content }]) => content.length > 0 && !PYTEST_FILES.includes(nameOf(path)))) {
    throw new Refusal("COMMIT_CHANGES_NO_TEST", `${revision} adds or changes no test, so nothing would show the bug.`, {
      hint: "Name a commit that has both the fix and its test (a merge counts whole), or use `fixbond task init`.",
    });
  }
  if (changedPaths(repo, fixed).every((path) => PROSE.test(nameOf(path)))) {
    throw new Refusal("COMMIT_CHANGES_NO_CODE", `${revision} changes only tests and documents, so it holds no fix.`, {
      hint: "Name a commit that has both the fix and its test (a merge counts whole).",
    });
  }
}
