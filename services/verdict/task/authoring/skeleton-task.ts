import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { hostInterpreters } from "../../../../sandbox/environment/find-interpreter.js";
import { type Diagnostic, Refusal } from "../../diagnostic.js";
import { folderOf, joinPath } from "../../tree/paths.js";
import { readTree } from "../../tree/read-tree.js";
import type { Tree } from "../../tree/tree.js";
import { parseSettings } from "../parse-settings.js";
import { repoLayout } from "../test-layout.js";
import { isTestModuleName } from "../test-names.js";
import { choosePython } from "./choose-python.js";
import { inferRequirements } from "./infer-requirements.js";
import { runGit } from "./run-git.js";
import { asTitle, settingsText } from "./settings-text.js";
import type { Draft } from "./task-from-commit.js";
import { missingVersionFiles } from "./version-files.js";

const HEADINGS = ["How to reproduce it", "What happens", "What should happen"];

// It holds no test, so that screening cannot admit a task that was never filled in.
const TEST_GUIDE = `# Write the tests that show the bug here, for pytest or unittest.
# At least one must fail on the code in repo/, and all must pass once the bug is fixed.
# Agents never see this file, so test only what bug.md asks for, and use other values than its examples.
`;

/** A task for its author to fill in, named after its folder, with a copy of `repoFolder` if there is one. */
export async function skeletonTask(folder: string, repoFolder: string | undefined): Promise<Draft> {
  const { repo, notes } = repoFolder === undefined ? { repo: new Map(), notes: [] } : copyRepo(repoFolder);
  const inferred = inferRequirements({ trees: [repo], hidden: new Map(), given: [] });
  const { python, notes: pythonNotes } = await choosePython(repo, hostInterpreters());
  const title = asTitle(basename(resolve(folder)).replace(/[-_]/g, " "));
  const settingsFile = settingsText({ title, python, requirements: inferred.requirements });
  const task = {
    settings: parseSettings(settingsFile),
    settingsFile,
    bugReport: Buffer.from([`# ${title}\n`, ...HEADINGS.map((heading) => `## ${heading}\n`)].join("\n")),
    repo,
    hidden: new Map([[newTestPath(repo), { kind: "file", content: Buffer.from(TEST_GUIDE) } as const]]),
  };
  return { task, notes: [...notes, ...inferred.notes, ...pythonNotes] };
}

/** Agents see all of repo/, and what git ignores is where secrets are kept. So that is left out. */
function copyRepo(folder: string): { repo: Tree; notes: Diagnostic[] } {
  const isGit = existsSync(join(folder, ".git"));
  const listed =
    isGit && runGit(folder, ["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
  if (listed && !listed.ok) {
    const message = `git cannot tell which files of ${folder} are ignored: ${listed.complaint}.`;
    throw new Refusal("REPO_NOT_FOUND", message, {
      hint: "Mend the clone, or name a copy without .git.",
      path: folder,
    });
  }
  const ignored = listed
    ? listed.output
        .toString()
        .split("\0")
        .map((path) => path.replace(/\/$/, ""))
    : [];
  const files = readTree(folder, new Set(ignored));
  const tag = isGit && runGit(folder, ["describe", "--tags", "--abbrev=0"]);
  const repo = new Map([...files, ...missingVersionFiles(files, tag && tag.ok ? tag.output.toString() : undefined)]);
  const message = `Agents will see all ${repo.size} files in repo/.${isGit ? " Those that git ignores were left out." : ""}`;
  return { repo, notes: [{ code: "REPO_COPIED", severity: "note", message, hint: "Remove any secrets from it." }] };
}

/** Beside the repo's own tests, where their conftest.py applies, and without hiding one of them. */
function newTestPath(repo: Tree): string {
  const { isTest } = repoLayout(repo);
  const folders = [...repo.keys()].filter((path) => isTestModuleName(path) && isTest(path)).map(folderOf);
  const folder = folders.sort((a, b) => a.length - b.length)[0] ?? "tests";
  for (let number = 1; ; number++) {
    const path = joinPath(folder, number === 1 ? "test_bug.py" : `test_bug_${number}.py`);
    if (!repo.has(path)) return path;
  }
}
