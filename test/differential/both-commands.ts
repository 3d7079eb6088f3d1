import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { expect } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";
import { PYTHON, PYTHON_PATH } from "./python-verifier.js";
import { specifiedPart } from "./specified-part.js";

export const CLI = join(packageRoot, "dist/cli.js");

function run(program: string, words: string[], cwd: string, input?: Buffer): Record<string, unknown> {
  const env = { ...process.env, ...PYTHON_PATH };
  const { status, stdout, stderr } = spawnSync(program, [...words, "--json"], {
    cwd,
    env,
    input,
    encoding: "utf8",
    timeout: 60_000,
  });
  expect(stdout, stderr).not.toBe("");
  const printed = JSON.parse(stdout);
  if (!printed.diagnostics) return { status, ...specifiedPart(printed) };
  const [{ code, severity }] = printed.diagnostics;
  return { status, code, severity };
}

/** Runs `fixbond verify` and `fixbond-verify`, requires one status and one result, and gives them. */
export function agreedResult(words: string[], cwd: string, input?: Buffer): Record<string, unknown> {
  const js = run(process.execPath, [CLI, "verify", ...words], cwd, input);
  expect(run(PYTHON, ["-m", "fixbond_verify", ...words], cwd, input)).toEqual(js);
  return js;
}
