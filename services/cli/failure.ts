import { CommanderError } from "commander";
import { HostError } from "../../sandbox/host-error.js";
import { type Diagnostic, Refusal } from "../verdict/diagnostic.js";
import { diagnosticLines, printJson, printLines } from "./output.js";

const REFUSED = 3;
const OWN_FAULT = 4;

/** Tells the user why a command ended early, and returns the exit status. */
export function reportFailure(error: unknown, json: boolean): number {
  if (error instanceof CommanderError && error.exitCode === 0) return 0;
  const diagnostic = diagnose(error);
  if (json) printJson({ diagnostics: [diagnostic] });
  // Commander has already printed its own message.
  if (!(error instanceof CommanderError)) printLines(diagnosticLines(diagnostic), process.stderr);
  if (process.env.FIXBOND_DEBUG) console.error(error);
  return error instanceof Refusal || error instanceof CommanderError ? REFUSED : OWN_FAULT;
}

function diagnose(error: unknown): Diagnostic {
  if (error instanceof Refusal) return error.diagnostic;
  if (error instanceof HostError) {
    return { code: error.code, severity: "error", message: error.message, hint: error.hint };
  }
  if (error instanceof CommanderError) {
    const message = error.code === "commander.help" ? "a command is missing" : error.message.replace(/^error: /, "");
    return { code: "USAGE", severity: "error", message, hint: "Add --help to see how the command is used." };
  }
  return {
    code: "INTERNAL_ERROR",
    severity: "error",
    message: error instanceof Error ? error.message : String(error),
    hint: "This is a fault in fixbond. Run again with FIXBOND_DEBUG=1 for a stack trace.",
  };
}
