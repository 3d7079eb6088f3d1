import type { Command } from "commander";

export function registerEscrow(program: Command): void {
  program.command("escrow").description("fund, claim, dispute and settle jobs");
}
