import type { Command } from "commander";

export function registerTry(program: Command): void {
  void program;
}
