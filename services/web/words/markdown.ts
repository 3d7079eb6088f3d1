export type Block =
  | { readonly kind: "paragraph" | "heading" | "code"; readonly text: string }
  | { readonly kind: "list"; readonly items: string[] };

/**
 * The Markdown that a bug report needs: headings, fenced and indented code, and bullets. Everything else, links and
 * HTML included, stays as it was typed, so that no part of a report is hidden from its reader.
 */
export function parseBlocks(source: string): Block[] {
  const lines = source.replace(/^\ufeff/, "").split(/\r?\n/);
  const blocks: Block[] = [];
  let at = 0;
  const takeWhile = (fits: (line: string) => boolean): string[] => {
    const start = at;
    while (at < lines.length && fits(lines[at] ?? "")) at++;
    return lines.slice(start, at);
  };
  while (at < lines.length) {
    const line = lines[at++] ?? "";
    const fence = FENCE.exec(line)?.[1];
    if (fence) {
      blocks.push({ kind: "code", text: takeWhile((next) => next.trimEnd() !== fence).join("\n") });
      at++;
    } else if (BLANK.test(line)) {
      continue;
    } else if (HEADING.test(line)) {
      blocks.push({ kind: "heading", text: line.replace(HEADING, "") });
    } else if (INDENT.test(line)) {
      const code = [line, ...takeWhile((next) => INDENT.test(next))];
      blocks.push({ kind: "code", text: code.map((one) => one.replace(INDENT, "")).join("\n") });
    } else {
      const text = [
        line,
        ...takeWhile((next) => ![BLANK, FENCE, HEADING, BULLET].some((start) => start.test(next))),
      ].join("\n");
      const last = blocks.at(-1);
      if (!BULLET.test(line)) blocks.push({ kind: "paragraph", text });
      else if (last?.kind === "list") last.items.push(text.replace(BULLET, ""));
      else blocks.push({ kind: "list", items: [text.replace(BULLET, "")] });
    }
  }
  return blocks;
}

const BLANK = /^[ \t]*$/;
const FENCE = /^(`{3,}|~{3,})[a-z-]{0,15} *$/;
const HEADING = /^#{1,6} +(?=\S)/;
const INDENT = /^(?: {4}|\t)/;
const BULLET = /^[-*+] +/;
