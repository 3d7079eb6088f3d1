import type { Diagnostic } from "../verdict/diagnostic.js";

/** Shows control and direction characters as escapes, so that text from a patch or a task cannot drive the terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, (char) => {
    return `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  });
}

export function printLines(lines: readonly string[], stream: NodeJS.WritableStream = process.stdout): void {
  stream.write(lines.map((line) => `${printable(line)}\n`).join(""));
}

/** JSON itself escapes only the C0 controls. The other escapes parse to the same text. */
export function printJson(value: object): void {
  printLines([JSON.stringify(value, null, 2)]);
}

export function diagnosticLines({ code, severity, message, hint, path }: Diagnostic): string[] {
  const place = path === undefined || message.includes(path) ? "" : `${path}: `;
  return [`${severity}: ${place}${message.replaceAll("\n", "\n    ")} [${code}]`, ...(hint ? [`  hint: ${hint}`] : [])];
}

/** Help text that lists example command lines. */
export function examples(...lines: readonly string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}
