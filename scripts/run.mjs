import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Runs a command in the checkout with its output shown, and returns whether it succeeded. */
export function run([file, ...args], options = {}) {
  const { status, error } = spawnSync(file, args, { cwd: root, stdio: "inherit", ...options });
  if (error && options.stdio !== "ignore") console.error(`${file}: ${error.message}`);
  return status === 0;
}

export function works(command) {
  return run(command, { stdio: "ignore" });
}

export function stop(message) {
  console.error(`error: ${message}`);
  process.exit(1);
}
