import { foldersAbove } from "./paths.js";

/** What tools leave in a folder. No tree holds it, so using a repo does not change its digest. */
export const LITTER = {
  /** Files, links and folders with exactly these names, at any depth. */
  names: [
    ".git",
    ".hg",
    ".svn",
    "__pycache__",
    ".pytest_cache",
    ".mypy_cache",
    ".ruff_cache",
    ".hypothesis",
    ".tox",
    ".nox",
    ".DS_Store",
    "__MACOSX",
    "Thumbs.db",
  ],
  /** Names that start like this: macOS keeps a file's attributes in them. */
  prefix: "._",
  /** A folder below the root that holds a file or link of this name is a virtual environment. */
  environmentMarker: "pyvenv.cfg",
} as const;

const NAMES: ReadonlySet<string> = new Set(LITTER.names);

export function isLitterName(name: string): boolean {
  return NAMES.has(name) || name.startsWith(LITTER.prefix);
}

/** The folders among `paths` that are virtual environments. */
export function environmentFolders(paths: Iterable<string>): Set<string> {
  const suffix = `/${LITTER.environmentMarker}`;
  return new Set([...paths].filter((path) => path.endsWith(suffix)).map((path) => path.slice(0, -suffix.length)));
}

/** The tree as `readTree` would give it back after `writeTree`. Each of `roots` counts as a tree's root. */
export function withoutLitter<T>(tree: ReadonlyMap<string, T>, roots: readonly string[] = []): ReadonlyMap<string, T> {
  const environments = environmentFolders(tree.keys());
  for (const root of roots) environments.delete(root);
  const isLitter = (path: string): boolean =>
    path.split("/").some(isLitterName) || foldersAbove(path).some((folder) => environments.has(folder));
  return new Map([...tree].filter(([path]) => !isLitter(path)));
}
