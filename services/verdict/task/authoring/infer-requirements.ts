import type { Diagnostic } from "../../diagnostic.js";
import type { Tree } from "../../tree/tree.js";
import { projectMetadata } from "../project-metadata.js";
import { pytestOption, pytestOptions } from "../pytest-settings.js";
import { normalName, requirementName } from "../requirement.js";
import { repoLayout } from "../test-layout.js";
import { declaredRequirements } from "./declared-requirements.js";
import { isUsed, useOf } from "./package-use.js";

/** Tests that only time code check nothing, and are slow. Their plugins come in only for hidden tests. */
const BENCHMARK_PLUGINS = ["pytest-benchmark", "pytest-codspeed"];
/** Folders of scripts that neither the package nor its tests import. */
const NOT_SHIPPED = /^(docs?|examples?|scripts|tools|benchmarks?)\/|^(setup|noxfile|tasks)\.py$/;

export interface Inference {
  /** The project at each commit that has to run, the newest first. */
  readonly trees: readonly Tree[];
  readonly hidden: Tree;
  /** These replace any that are inferred under the same name. */
  readonly given: readonly string[];
}

/** The project's dependencies, and those of its declared development packages that its tests really use. */
export function inferRequirements({ trees, hidden, given }: Inference): {
  requirements: string[];
  notes: Diagnostic[];
} {
  // pytest is in every environment, and the project itself must come from the task, never from an index.
  const settled = new Set(["pytest", ...trees.map((tree) => normalName(projectMetadata(tree).name ?? ""))]);
  const chosen = new Set<string>();
  const unusable = new Set<string>();
  const take = (requirements: readonly string[], skip: ReadonlySet<string>): void => {
    for (const requirement of requirements) {
      const name = requirementName(requirement);
      if (name === undefined) unusable.add(requirement);
      else if (!skip.has(name)) {
        chosen.add(requirement);
        settled.add(name);
      }
    }
  };

  take(given, new Set());
  // One list may name a package several times, under different markers, so it is judged as a whole.
  for (const tree of trees) take(declaredRequirements(tree).runtime, new Set(settled));
  for (const tree of trees) for (const requirement of usedByTests(tree, hidden)) take([requirement], settled);
  const notes = [...unusable].map((requirement): Diagnostic => ({
    code: "REQUIREMENT_LEFT_OUT",
    severity: "warning",
    message: `The project depends on "${requirement}", which is not a plain name and version.`,
    hint: "If the tests need it, add a released version to requirements in task.yaml.",
  }));
  return { requirements: [...chosen].sort(), notes };
}

function usedByTests(tree: Tree, hidden: Tree): string[] {
  const { testing, other } = declaredRequirements(tree);
  const { isTest } = repoLayout(tree);
  const modules = (files: Tree): string[] => [...files.keys()].filter((path) => path.endsWith(".py"));
  const byTests = useOf(tree, modules(tree).filter(isTest));
  const byHidden = useOf(hidden, modules(hidden));
  const source = modules(tree).filter((path) => !isTest(path) && !NOT_SHIPPED.test(path));
  const bySource = { imports: useOf(tree, source).imports, features: new Set<string>() };

  // A plugin may show only in pytest's settings: asyncio_mode is pytest-asyncio's.
  const configured = new Set([
    ...[...pytestOptions(tree).keys()].map((option) => `pytest-${normalName(option).split("-")[0]}`),
    ...pytestOption(tree, "required_plugins").map(requirementName),
  ]);
  const isNeeded = (requirement: string, isForTests: boolean): boolean => {
    const name = requirementName(requirement);
    if (name === undefined) return false;
    if (BENCHMARK_PLUGINS.includes(name)) return isUsed(name, byHidden);
    return isUsed(name, byTests) || configured.has(name) || (isForTests && isUsed(name, bySource));
  };
  const needed = [...testing.filter((item) => isNeeded(item, true)), ...other.filter((item) => isNeeded(item, false))];
  // Of several ways to ask for one package, the first without a marker holds on every Python.
  return needed.sort((a, b) => Number(a.includes(";")) - Number(b.includes(";")));
}
