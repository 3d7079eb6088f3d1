import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { root, run, stop } from "../run.mjs";

const readJson = (...path) => JSON.parse(readFileSync(join(root, ...path), "utf8"));

export function installNpmPackages() {
  const locked = Object.entries(readJson("package-lock.json").packages).filter(
    ([path, entry]) => path && !entry.optional,
  );
  const present = ([path, { version }]) =>
    existsSync(join(root, path, "package.json")) && readJson(path, "package.json").version === version;
  if (locked.every(present)) return;
  console.error("Installing the npm packages of package-lock.json into node_modules/");
  // No dependency needs its install script, and our own would build a second time.
  const command = ["npm", "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"];
  // Output goes to standard error, because `npm pack --json` runs this too.
  if (!run(command, { stdio: ["ignore", 2, 2], env: plainEnvironment() })) stop("npm could not install the packages.");
}

/** npm hands its own flags down as variables, and those of an outer `npm install --global` do not apply here. */
function plainEnvironment() {
  const inherited = /^npm_config_(global|location|prefix|local_prefix|omit|dry_run|json|install_links)$/i;
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !inherited.test(name)));
}
