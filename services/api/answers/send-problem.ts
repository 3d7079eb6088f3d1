import { STATUS_CODES } from "node:http";
import type { Duplex } from "node:stream";
import type { FastifyReply } from "fastify";
import type { Logger } from "pino";
import { describeFault } from "../../jobs/describe-fault.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { TryLater } from "../try-later.js";
import { toProblem } from "./to-problem.js";

export const PROBLEM_MEDIA = "application/problem+json";

export function sendProblem(error: unknown, reply: FastifyReply, log: Logger): void {
  const problem = toProblem(error);
  const { status, code } = problem;
  const { id, routeOptions } = reply.request;
  if (status >= 500 && !(error instanceof Refusal) && code !== "SERVER_STOPPING") {
    log.error({ request: id, route: routeOptions.url, code, fault: describeFault(error) }, "A request failed");
  }
  if (status === 401) reply.header("www-authenticate", 'Bearer realm="fixbond"');
  if (error instanceof TryLater) reply.header("retry-after", error.seconds);
  else if (status === 503) reply.header("retry-after", 2);
  reply.request.problem = code;
  void reply.code(status).header("cache-control", "no-store").type(PROBLEM_MEDIA).send(JSON.stringify(problem));
}

/** For a request that Node's parser gave up on, which has no reply. */
export function sendProblemRaw(error: NodeJS.ErrnoException, socket: Duplex): void {
  if (!socket.writable || error.code === "ECONNRESET") return void socket.destroy();
  const problem = toProblem(refusalOf(error));
  const body = JSON.stringify(problem);
  const head = [
    `HTTP/1.1 ${problem.status} ${STATUS_CODES[problem.status]}`,
    `Content-Type: ${PROBLEM_MEDIA}`,
    `Content-Length: ${Buffer.byteLength(body)}`,
    "Connection: close",
  ];
  socket.end(`${head.join("\r\n")}\r\n\r\n${body}`, () => socket.destroy());
}

function refusalOf({ code }: NodeJS.ErrnoException): Refusal {
  if (code === "HPE_HEADER_OVERFLOW") return new Refusal("HEADERS_TOO_LARGE", "The address and headers are too long.");
  if (code === "ERR_HTTP_REQUEST_TIMEOUT")
    return new Refusal("REQUEST_TOO_SLOW", "The request took too long to arrive.");
  return new Refusal("REQUEST_MALFORMED", "The request is not HTTP/1.1.");
}
