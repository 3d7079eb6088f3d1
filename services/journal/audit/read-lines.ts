import { MAX_LINE_LENGTH } from "./export-header.js";

export interface Line {
  /** From 1. */
  readonly number: number;
  readonly text: string;
}

/**
 * The lines of a file that are not blank, however a shell saved it. A line over the limit is cut there and is the last.
 * A byte that is not text becomes U+FFFD, and so shows as an edit of its entry.
 */
export async function* readLines(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Line, undefined> {
  let [rest, number] = ["", 0];
  for await (const text of decode(chunks)) {
    const lines = text.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() as string;
    for (const line of lines) {
      number++;
      if (line.trim() !== "") yield { number, text: line.trim() };
    }
    if (rest.length > MAX_LINE_LENGTH) break;
  }
  // An overlong line is passed on even if blank, so that what follows it is not silently dropped.
  if (rest.trim() !== "" || rest.length > MAX_LINE_LENGTH) {
    yield { number: number + 1, text: rest.length > MAX_LINE_LENGTH ? "" : rest.trim() };
  }
}

async function* decode(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<string> {
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  let start = Buffer.alloc(0);
  for await (const chunk of chunks) {
    if (decoder) yield decoder.decode(chunk, { stream: true });
    else if ((start = Buffer.concat([start, chunk])).length >= 2) {
      const [first, second] = start;
      const wide = first === 0xfe || first === 0 ? "utf-16be" : first === 0xff || second === 0 ? "utf-16le" : undefined;
      decoder = new TextDecoder(wide);
      yield decoder.decode(start, { stream: true });
    }
  }
  yield decoder?.decode() ?? start.toString();
}
