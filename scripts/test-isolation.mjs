// Runs the conformance suite on every back end, with a Docker engine of its own. Arguments go to vitest, but for
// `--short`, which leaves the slow back ends one test of each promise.
import { run } from "./run.mjs";

const short = process.argv.includes("--short");
const filters = process.argv.slice(2).filter((word) => word !== "--short");
const named = ["bubblewrap", "container", "microvm"].filter((name) => filters.some((word) => word.includes(name)));
const runs = (name) => named.length === 0 || named.includes(name);

const needs = [...(runs("container") ? ["--docker"] : []), ...(runs("microvm") ? ["--microvm"] : [])];
if (runs("container") && !short) needs.push("--gvisor");
const engine = runs("container") ? [process.execPath, "scripts/with-engine.mjs"] : [];
const vitest = ["node_modules/.bin/vitest", "run", "--config", "test/isolation/vitest.config.ts", ...filters];
const passed =
  run([process.execPath, "scripts/setup.mjs", ...needs]) &&
  run([process.execPath, "scripts/build.mjs"]) &&
  run([...engine, ...vitest], { env: { ...process.env, FIXBOND_TEST_SHORT: short ? "1" : "" } });
process.exitCode = passed ? 0 : 1;
