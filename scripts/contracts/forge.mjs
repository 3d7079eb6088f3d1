import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";

/** Runs forge in `project` and returns whether it succeeded, with all that it printed. */
export function forge(project, args) {
  // The platform's own binary: the wrapper in @foundry-rs/forge exits 0 even when tests fail.
  const platform = `${process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;
  const binary = createRequire(import.meta.url).resolve(`@foundry-rs/forge-${platform}/bin/forge`);
  // Such variables outrank foundry.toml, and could narrow the run without a word.
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^(FOUNDRY|DAPP)_/.test(name)));
  const { status, stdout, stderr, error } = spawnSync(binary, [...args, "--color=never"], {
    cwd: project,
    env,
    encoding: "utf8",
    maxBuffer: 64 * 2 ** 20,
  });
  return { succeeded: status === 0, output: error ? `${binary}: ${error.message}` : stdout + stderr };
}
