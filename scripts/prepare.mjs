// Runs when the package is packed or installed from git. A global install from git brings no build tools along.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { root } from "./run.mjs";
import { installNpmPackages } from "./setup/npm-packages.mjs";

if (!existsSync(join(root, "node_modules/esbuild"))) installNpmPackages();
