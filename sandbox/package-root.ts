import { createRequire } from "node:module";
import { dirname } from "node:path";

const require = createRequire(import.meta.url);

/** The installed package's folder, whether this code runs from source or from the bundle. */
export const packageRoot: string = dirname(require.resolve("fixbond/package.json"));

export const packageVersion: string = (require("fixbond/package.json") as { version: string }).version;
