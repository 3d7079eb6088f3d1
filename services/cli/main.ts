#!/usr/bin/env node
import { Command } from "commander";
import { packageVersion } from "../../sandbox/package-root.js";
import { registerCheck } from "./commands/check.js";
import { registerDoctor } from "./commands/doctor.js";
import { registerKeys } from "./commands/keys.js";
import { registerReplay } from "./commands/replay.js";
import { registerScreen } from "./commands/screen.js";
import { registerTask } from "./commands/task.js";
import { registerTaskExport } from "./commands/task-export.js";
import { registerVerify } from "./commands/verify.js";
import { reportFailure } from "./failure.js";

const program = new Command("fixbond").version(packageVersion).exitOverride();
// Each command is registered on a line of its own here.
registerCheck(program);
registerScreen(program);
registerTaskExport(registerTask(program));
registerVerify(program);
registerReplay(program);
registerKeys(program);
registerDoctor(program);

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = reportFailure(error, process.argv.includes("--json"));
}
