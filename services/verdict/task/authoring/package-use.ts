import type { Tree } from "../../tree/tree.js";
import { textOf } from "../project-files.js";
import { importedNames } from "../python-imports.js";
import { normalName } from "../requirement.js";

/** Distributions whose module, fixture or mark cannot be derived from their name. */
const PROVIDES: Readonly<Record<string, readonly string[]>> = {
  attrs: ["attr"],
  beautifulsoup4: ["bs4"],
  djangorestframework: ["rest-framework"],
  dnspython: ["dns"],
  "factory-boy": ["factory"],
  gitpython: ["git"],
  "opencv-python": ["cv2"],
  pillow: ["pil"],
  protobuf: ["google-protobuf"],
  "psycopg2-binary": ["psycopg2"],
  pycryptodome: ["crypto"],
  pyfakefs: ["fs"],
  "pytest-aiohttp": ["aiohttp-client", "aiohttp-server"],
  "pytest-django": ["db", "django-db", "client", "rf", "settings"],
  "pytest-freezer": ["freeze-time"],
  "pytest-freezegun": ["freezer", "freeze-time"],
  "pytest-httpx": ["httpx-mock"],
  "pytest-mock": ["mocker"],
  "pytest-regressions": ["data-regression", "file-regression"],
  "pytest-rerunfailures": ["flaky"],
  "scikit-image": ["skimage"],
  "scikit-learn": ["sklearn"],
  setuptools: ["pkg-resources"],
  syrupy: ["snapshot"],
};

/** What some modules take from outside the repo, in normalised names. */
export interface Use {
  readonly imports: ReadonlySet<string>;
  /** Marks, and fixtures that the modules do not define. */
  readonly features: ReadonlySet<string>;
}

export function useOf(tree: Tree, modules: readonly string[]): Use {
  const source = modules.map((path) => textOf(tree, path)).join("\n");
  const words = (pattern: RegExp): string[] =>
    [...source.matchAll(pattern)].flatMap(([, list = ""]) =>
      list.split(",").flatMap((item) => /[\w.]+/.exec(item)?.[0] ?? []),
    );
  const imported = [...importedNames(source), ...words(/^pytest_plugins *= *([[(][^\])]*|.*)/gm)];
  const prefixes = imported.flatMap((name) => [1, 2, 3].map((count) => name.split(".", count).join(".")));

  const defined = new Set(words(/\bdef (\w+)/g));
  const asked = words(/(?:\bdef test\w*|fixture\b.*\n\s*(?:async )?def \w+|\busefixtures)\(([^()]*)/g);
  const features = [...asked.filter((name) => !defined.has(name)), ...words(/\bmark\.(\w+)/g)];
  return { imports: new Set(prefixes.map(normalName)), features: new Set(features.map(normalName)) };
}

/** Whether a distribution, by its normalised name, supplies something that is used. */
export function isUsed(name: string, { imports, features }: Use): boolean {
  const listed = Object.hasOwn(PROVIDES, name) ? (PROVIDES[name] ?? []) : [];
  if (name.startsWith("pytest-")) {
    return imports.has(name) || [name.slice("pytest-".length), ...listed].some((word) => features.has(word));
  }
  const modules = [name, name.replace(/^(python-|py-?)|-?(python|py)$/, ""), name.replaceAll("-", ""), ...listed];
  return modules.some((module) => imports.has(module)) || [name, ...listed].some((word) => features.has(word));
}
