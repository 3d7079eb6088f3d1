import type { Diagnostic } from "../../verdict/diagnostic.js";
import { diagnosticLines, printJson, printLines } from "../output.js";

/** What a command has to say, to people and to programs. */
export interface Report {
  readonly lines: readonly string[];
  readonly json: object;
  readonly warnings?: readonly Diagnostic[];
}

export function printReport({ lines, json, warnings = [] }: Report, options: { readonly json?: boolean }): void {
  if (options.json) return printJson({ ...json, diagnostics: warnings });
  printLines(lines);
  printLines(warnings.flatMap(diagnosticLines), process.stderr);
}

export function warning(code: string, message: string, hint?: string): Diagnostic {
  return { code, severity: "warning", message, ...(hint && { hint }) };
}
