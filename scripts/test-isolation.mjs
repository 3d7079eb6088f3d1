// Runs the conformance suite on every back end. `--short` runs little of the microVM's part; the rest goes to vitest.
import { run } from "./run.mjs";

const filters = process.argv.slice(2).filter((word) => word !== "--short");
const env = { ...process.env, FIXBOND_TEST_SHORT: process.argv.includes("--short") ? "1" : "" };
const vitest = ["node_modules/.bin/vitest", "run", "--config", "test/isolation/vitest.config.ts", ...filters];
const passed =
  run([process.execPath, "scripts/setup.mjs"]) && run([process.execPath, "scripts/build.mjs"]) && run(vitest, { env });
process.exitCode = passed ? 0 : 1;
