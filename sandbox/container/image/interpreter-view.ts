import { existsSync, lstatSync, readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { refuseExposed } from "../../bubblewrap/system-view.js";
import { cacheKey } from "../../environment/cache-key.js";
import { cachedRecord } from "../../environment/cached-record.js";
import type { EnvironmentContext } from "../../environment/environment-context.js";
import { minorVersion } from "../../environment/find-interpreter.js";
import type { Interpreter } from "../../environment/python-environment.js";
import { librariesOf } from "../../host-files/stage.js";
import type { Image } from "./pack-image.js";

export interface InterpreterView {
  /** The host's files and folders to mount, read-only and at their own paths. */
  readonly shown: readonly string[];
  /** The folders within those to cover. */
  readonly hidden: readonly string[];
}

/** What a container needs, beyond the image, to run one interpreter. Each task may ask for another. */
export async function interpreterView(
  interpreter: Interpreter,
  image: Image,
  { home, signal }: EnvironmentContext,
): Promise<InterpreterView> {
  const { executable, libraries, stamp, version } = interpreter;
  const standard = libraries.map((folder) => join(folder, `python${minorVersion(version)}`)).filter(existsSync);
  refuseExposed(home, standard);
  const loaded = await cachedRecord<string[]>({
    path: join(home, "images", `${cacheKey(executable, stamp, image.digest)}.json`),
    isCurrent: (paths) => paths.every(existsSync),
    make: async () => {
      const folders = standard.map((folder) => join(folder, "lib-dynload")).filter(existsSync);
      const modules = folders.flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)));
      return [...new Set((await librariesOf([executable, ...modules])).map((path) => resolve(path)))];
    },
    signal,
  });
  // Packages on the host could include a fixed release of the very library under test.
  const packages = standard.flatMap((folder) => ["site-packages", "dist-packages"].map((name) => join(folder, name)));
  return {
    shown: [executable, ...standard, ...loaded.filter((path) => !image.files.includes(path))],
    hidden: packages.filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isDirectory()),
  };
}
