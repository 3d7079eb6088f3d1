/** Users' text on one line, so that it cannot pass for a row of its own. */
export function oneLine(text: string): string {
  return text.replace(/\s+/g, " ").trim();
}

/** Users' text with a bar before each line, for the same reason. Nothing if there is none. */
export function quoted(heading: string, text: string | null | undefined): string[] {
  return text
    ? [
        "",
        `${heading}:`,
        ...text
          .trimEnd()
          .split(/\r?\n/)
          .map((line) => `| ${line}`),
      ]
    : [];
}

export function table(rows: readonly (readonly string[])[]): string[] {
  const cells = rows.map((row) => row.map(oneLine));
  const widths = (cells[0] ?? []).map((_, at) => cells.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0));
  return cells.map((row) =>
    row
      .map((cell, at) => cell.padEnd(widths[at] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}
