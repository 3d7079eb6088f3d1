import type { Command } from "commander";

export function registerPolicy(program: Command): void {
  program.command("policy").description("check, test and run the gate's policy");
}
