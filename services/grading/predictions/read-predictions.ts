import { createReadStream, statSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { Refusal } from "../../verdict/diagnostic.js";
import { fileRefusal } from "../../verdict/tree/file-refusal.js";
import { checkFileSize } from "./limits.js";
import { parsePredictions, type Predictions } from "./parse-predictions.js";

/** Reads predictions from a file, or from standard input for `-`. */
export async function readPredictions(pathOrDash: string): Promise<Predictions> {
  const piped = pathOrDash === "-";
  if (piped && process.stdin.isTTY) {
    const message = "The predictions are to come from standard input, but that is a terminal.";
    throw new Refusal("PREDICTIONS_UNREADABLE", message, { hint: "Pipe them in, or name a file." });
  }
  try {
    if (!piped) checkFileSize(statSync(pathOrDash).size);
    return parsePredictions(await buffer(withinLimit(piped ? process.stdin : createReadStream(pathOrDash))));
  } catch (error) {
    throw fileRefusal(error, "PREDICTIONS_UNREADABLE", "read", pathOrDash);
  }
}

async function* withinLimit(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of chunks) {
    checkFileSize((size += chunk.length));
    yield chunk;
  }
}
