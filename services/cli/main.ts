#!/usr/bin/env node
import { Command } from "commander";
import { packageVersion } from "../../sandbox/package-root.js";
import { reportFailure } from "./failure.js";

const program = new Command("fixbond").version(packageVersion).exitOverride();
// Each command is registered on a line of its own here.

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = reportFailure(error, process.argv.includes("--json"));
}
