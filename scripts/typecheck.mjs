// Checks the types of the source. Tests are linted and run, but not type-checked.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "./run.mjs";

const pythonSources = ["sandbox", "verifier-py"].filter((folder) => existsSync(join(root, folder)));
const results = [
  run(["node_modules/.bin/tsc"]),
  run(["node_modules/.bin/tsc", "--project", "services/web"]),
  run([".venv/bin/python", "-m", "mypy", "--exclude", "/(tests|build)/", ...pythonSources]),
];
process.exitCode = results.every(Boolean) ? 0 : 1;
