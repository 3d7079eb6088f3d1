import { createServer, type IncomingMessage, type Server } from "node:http";
import { formatNote } from "../../../verifier-js/journal/signed-note.js";
import { addCheckpoint, type Answer, type Witness } from "./add-checkpoint.js";
import { MAX_BODY_BYTES, readBody } from "./protocol.js";

/** A witness's HTTP server, not yet listening. */
export function witnessServer(witness: Witness): Server {
  return createServer({ requestTimeout: 30_000, headersTimeout: 30_000 }, (request, response) => {
    void route(witness, request)
      .catch((error: unknown): Answer => {
        if (request.complete) witness.warn((error as Error).message);
        return { status: 500, body: "The witness failed.\n" };
      })
      .then(({ status, body, type = "text/plain; charset=utf-8" }) => {
        response.writeHead(status, { "content-type": type, "x-content-type-options": "nosniff" }).end(body);
      });
  });
}

async function route(witness: Witness, request: IncomingMessage): Promise<Answer> {
  if (request.url === "/add-checkpoint") {
    if (request.method !== "POST") return { status: 405, body: "Use POST.\n" };
    const body = Number(request.headers["content-length"]) > MAX_BODY_BYTES ? undefined : await readBody(request);
    if (body === undefined) return { status: 413, body: `A request is at most ${MAX_BODY_BYTES} bytes.\n` };
    return addCheckpoint(witness, body);
  }
  // For auditors, who want a checkpoint that did not come through the log's operator.
  const originHash = /^\/([0-9a-f]{64})\/checkpoint$/.exec(request.url ?? "")?.[1];
  const latest = originHash && request.method === "GET" ? await witness.folder.latest(originHash) : undefined;
  return latest ? { status: 200, body: formatNote(latest.note) } : { status: 404, body: "Nothing is here.\n" };
}
