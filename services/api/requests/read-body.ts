import type { IncomingMessage, ServerResponse } from "node:http";
import { Refusal } from "../../verdict/diagnostic.js";
import { allocate } from "../../verdict/memory/allocate.js";
import { MIB } from "../../verdict/tree/limits.js";

const RAW_HINT = "Send the bytes themselves as the body. With curl, use --data-binary @FILE.";

/** The most bytes that the body can have, judged from the headers alone. */
export function checkBodyHeaders({ headers }: IncomingMessage, limit: number): number {
  if (/^\s*multipart\//i.test(headers["content-type"] ?? "")) {
    throw new Refusal("MEDIA_UNSUPPORTED", "The body is a form.", { hint: RAW_HINT });
  }
  if ((headers["content-encoding"] ?? "identity").toLowerCase() !== "identity") {
    throw new Refusal("MEDIA_UNSUPPORTED", "The body has a Content-Encoding.", { hint: RAW_HINT });
  }
  const bytes = headers["transfer-encoding"] === undefined ? Number(headers["content-length"] ?? 0) : limit;
  if (bytes > limit) throw tooLarge(limit);
  return bytes;
}

interface Arrival {
  readonly request: IncomingMessage;
  readonly response: ServerResponse;
  readonly mostBytes: number;
  readonly silenceMs: number;
}

/** Reads into one buffer, so the body is never held twice. */
export async function readBody(arrival: Arrival): Promise<Buffer> {
  const body = allocate(arrival.mostBytes);
  let length = 0;
  for await (const piece of bodyPieces(arrival)) length += piece.copy(body, length);
  return body.subarray(0, length);
}

/** The body as it comes. A refusal leaves the connection open, so that it can be answered. */
export async function* bodyPieces({ request, response, mostBytes, silenceMs }: Arrival): AsyncGenerator<Buffer> {
  if (request.destroyed) throw cutShort();
  if (/100-continue/i.test(request.headers.expect ?? "")) response.writeContinue();
  let wake = (): void => undefined;
  const stir = (): void => wake();
  const more = (): Promise<void> =>
    new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        response.setHeader("connection", "close");
        reject(new Refusal("REQUEST_TOO_SLOW", `No more of the body came for ${silenceMs / 1000} s.`));
      }, silenceMs);
      wake = () => resolve(clearTimeout(timer));
    });
  request.on("readable", stir).on("end", stir).on("close", stir);
  try {
    for (let length = 0; !request.readableEnded;) {
      if (request.destroyed) throw cutShort();
      const piece = request.read() as Buffer | null;
      if (piece === null) await more();
      else if ((length += piece.length) > mostBytes) throw tooLarge(mostBytes);
      else yield piece;
    }
  } finally {
    // What is left is dropped as it comes, or a sender that reads only after writing would never see its refusal.
    request.off("readable", stir).off("end", stir).off("close", stir).resume();
  }
}

function tooLarge(limit: number): Refusal {
  const size = limit % MIB === 0 ? `${limit / MIB} MiB` : `${limit} bytes`;
  return new Refusal("BODY_TOO_LARGE", `The body is larger than ${size}, which is the most that this route takes.`);
}

function cutShort(): Refusal {
  return new Refusal("REQUEST_MALFORMED", "The connection closed before the body ended.");
}
