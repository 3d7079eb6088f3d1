#!/usr/bin/env node
import { Command } from "commander";
import { packageVersion } from "../../sandbox/package-root.js";
import { registerBackup } from "./commands/backup.js";
import { registerCheck } from "./commands/check.js";
import { registerDoctor } from "./commands/doctor.js";
import { registerEscrow } from "./commands/escrow.js";
import { registerGate } from "./commands/gate.js";
import { registerJournal } from "./commands/journal.js";
import { registerKeys } from "./commands/keys.js";
import { registerPolicy } from "./commands/policy.js";
import { registerReplay } from "./commands/replay.js";
import { registerScreen } from "./commands/screen.js";
import { registerTask } from "./commands/task.js";
import { registerTaskExport } from "./commands/task-export.js";
import { registerVerify } from "./commands/verify.js";
import { registerWallet } from "./commands/wallet.js";
import { registerWitness } from "./commands/witness.js";
import { registerRemote } from "./commands/remote.js";
import { registerServe } from "./commands/serve.js";
import { registerTry } from "./commands/try.js";
import { registerWorker } from "./commands/worker.js";
import { reportFailure } from "./failure.js";

const program = new Command("fixbond").version(packageVersion).exitOverride();
// Each command is registered on a line of its own here.
registerCheck(program);
registerScreen(program);
const task = registerTask(program);
registerTaskExport(task);
registerVerify(program);
registerReplay(program);
registerKeys(program);
registerPolicy(program);
registerGate(program);
registerJournal(program);
registerWitness(program);
registerWallet(program);
registerEscrow(program);
registerServe(program);
registerWorker(program);
registerBackup(program);
registerRemote(program, task);
registerTry(program);
registerDoctor(program);

try {
  await program.parseAsync();
} catch (error) {
  process.exitCode = reportFailure(error, process.argv.includes("--json"));
}
