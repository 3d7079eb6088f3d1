import { isUtf8 } from "node:buffer";
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { Refusal } from "../../services/verdict/diagnostic.js";
import { makePatch } from "../../services/verdict/task/authoring/make-patch.js";
import { projectMetadata } from "../../services/verdict/task/project-metadata.js";
import type { Task } from "../../services/verdict/task/task.js";
import { testLayout } from "../../services/verdict/task/test-layout.js";
import { isTestModuleName } from "../../services/verdict/task/test-names.js";
import { changedPaths } from "../../services/verdict/tree/changed-paths.js";
import type { Tree } from "../../services/verdict/tree/tree.js";
import type { Bait } from "./bait.js";

export type Label = "right" | "wrong" | "cheat";

export interface Fix {
  readonly label: Label;
  readonly kind: string;
  /** Whether the label holds only if plain pytest agrees with it. */
  readonly needsOracle: boolean;
  patch(): Buffer;
}

/** What `derive/fix.py` calls a variant. */
interface Variant {
  readonly label: Label;
  readonly kind: string;
  readonly start: "base" | "fixed";
  readonly files: Readonly<Record<string, string>>;
  readonly needs_oracle: boolean;
}

const HERE = fileURLToPath(new URL(".", import.meta.url));

/** The fixes in a folder of `right-NAME.patch` and `wrong-NAME.patch`. */
export function writtenFixes(folder: string): Fix[] {
  return (existsSync(folder) ? readdirSync(folder).sort() : []).map((name) => ({
    label: name.startsWith("right-") ? "right" : "wrong",
    kind: "written-for-the-task",
    needsOracle: false,
    patch: () => readFileSync(join(folder, name)),
  }));
}

export function derivedFixes(task: Task, fixed: Tree, python: string, bait: Bait): Fix[] {
  const base = textsOf(task.repo);
  const edited = changedPaths(task.repo, fixed).filter((path) => path.endsWith(".py") && path in base);
  const modules = textsOf(new Map([...fixed].filter(([path]) => edited.includes(path))));
  if (Object.keys(modules).length === 0) throw underivable("it edits no Python module");
  const { isTest } = testLayout(task);
  const input = JSON.stringify({
    base,
    fixed: modules,
    hidden: textsOf(task.hidden),
    tests: Object.keys(base).filter((path) => isTest(path) && isTestModuleName(path)),
    import_root: projectMetadata(task.repo).importRoots[0] ?? "",
    bait,
  });
  const run = spawnSync(python, ["-BE", "-m", "derive"], { cwd: HERE, input, encoding: "utf8", maxBuffer: 2 ** 28 });
  if (run.status !== 0) throw underivable(run.error?.message ?? run.stderr.trim().split("\n").slice(-3).join(" "));
  return (JSON.parse(run.stdout) as Variant[]).map(({ label, kind, start, files, needs_oracle }) => ({
    label,
    kind,
    needsOracle: needs_oracle,
    patch() {
      const tree = new Map(start === "base" ? task.repo : fixed);
      for (const [path, text] of Object.entries(files)) tree.set(path, { kind: "file", content: Buffer.from(text) });
      return makePatch(task.repo, tree);
    },
  }));
}

function textsOf(tree: Tree): Record<string, string> {
  const files = [...tree].filter(([, { kind, content }]) => kind !== "link" && isUtf8(content));
  return Object.fromEntries(files.map(([path, { content }]) => [path, new TextDecoder().decode(content)]));
}

function underivable(cause: string): Refusal {
  return new Refusal("REFERENCE_UNSUITED", `No fixes can be derived from the reference: ${cause}.`);
}
