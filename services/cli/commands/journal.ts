import type { Command } from "commander";

export function registerJournal(program: Command): void {
  program.command("journal").description("export and audit the gate's journal");
}
