import type { Command } from "commander";
import { examples } from "../output.js";

export function registerBackup(program: Command): void {
  program
    .command("backup")
    .description("write the service's database, keys and local chain to a new file; the service may be running")
    .argument("<file>", "where to write it. It holds every secret of the service, unencrypted")
    .option("--json", "print one JSON object")
    .addHelpText("after", examples("fixbond backup fixbond-$(date +%F).tar"))
    .action(async (file: string, options: { json?: true }) => (await import("../backup.js")).backup(file, options));
  program
    .command("restore")
    .description("restore a backup into a new data folder, and its private database or an empty DATABASE_URL")
    .argument("<file>", "as `fixbond backup` wrote it")
    .option("--json", "print one JSON object")
    .addHelpText("after", examples("FIXBOND_HOME=/var/lib/fixbond-restored fixbond restore fixbond.tar"))
    .action(async (file: string, options: { json?: true }) => (await import("../backup.js")).restore(file, options));
}
