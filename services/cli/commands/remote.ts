import type { Command } from "commander";

export function registerRemote(program: Command): void {
  void program;
}
