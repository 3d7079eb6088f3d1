import type { IncomingMessage, ServerResponse } from "node:http";
import { Refusal } from "../../verdict/diagnostic.js";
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

/** Reads into one buffer, so the body is never held twice. The system backs only the part that gets filled. */
export function readBody(
  request: IncomingMessage,
  response: ServerResponse,
  { mostBytes, silenceMs }: { mostBytes: number; silenceMs: number },
): Promise<Buffer> {
  if (request.destroyed) return Promise.reject(cutShort());
  if (/100-continue/i.test(request.headers.expect ?? "")) response.writeContinue();
  return new Promise((resolve, reject) => {
    const body = Buffer.alloc(mostBytes);
    let length = 0;
    const finish = (refusal?: Refusal): void => {
      clearTimeout(timer);
      request.off("data", take).off("end", finish).off("close", closed);
      if (refusal) reject(refusal);
      else resolve(body.subarray(0, length));
    };
    const take = (chunk: Buffer): void => {
      if (length + chunk.length > mostBytes) return finish(tooLarge(mostBytes));
      length += chunk.copy(body, length);
      timer.refresh();
    };
    const closed = (): void => finish(cutShort());
    const timer = setTimeout(() => {
      response.setHeader("connection", "close");
      finish(new Refusal("REQUEST_TOO_SLOW", `No more of the body came for ${silenceMs / 1000} s.`));
    }, silenceMs);
    request.on("data", take).on("end", finish).on("close", closed);
  });
}

function tooLarge(limit: number): Refusal {
  const size = limit % MIB === 0 ? `${limit / MIB} MiB` : `${limit} bytes`;
  return new Refusal("BODY_TOO_LARGE", `The body is larger than ${size}, which is the most that this route takes.`);
}

function cutShort(): Refusal {
  return new Refusal("REQUEST_MALFORMED", "The connection closed before the body ended.");
}
