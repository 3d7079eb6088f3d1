import { STATUS_CODES } from "node:http";
import { HostError } from "../../../sandbox/host-error.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Problem } from "../../wire/scalars.js";
import { problemStatus } from "../problem-status.js";

const REPEAT = "Send it again with the same Idempotency-Key. If this lasts, tell the operator the answer's Request-Id.";

// SQLSTATE's classes for a lost connection, a lost race, a lack of resources and a shutdown. pg's own errors have no code.
const PASSING_STATE = /^(08|40|53|57)[0-9A-Z]{3}$|^E(CONNRESET|CONNREFUSED|PIPE|TIMEDOUT)$/;
const LOST_CLIENT = /^(Connection terminated|Client has encountered a connection error|Client was closed)/;

/** Only a Refusal's words are written for the caller. Any other error's may hold a path, a query or a secret. */
export function toProblem(error: unknown): Problem {
  if (error instanceof Refusal) {
    const { code, message, hint, path } = error.diagnostic;
    return { ...problem(problemStatus(error), code, message), hint, path };
  }
  const { code, message, statusCode } = Object(error) as { code?: unknown; message?: unknown; statusCode?: unknown };
  if (error instanceof HostError) return unavailable(error.code);
  if (PASSING_STATE.test(String(code)) || LOST_CLIENT.test(String(message))) return unavailable("DATABASE_UNREACHABLE");
  // A handler gave up on its signal. Unless the service is stopping, nobody is left to read this.
  if (error instanceof Error && error.name === "AbortError") return unavailable("SERVER_STOPPING");
  // From fastify and its plugins.
  if (typeof statusCode === "number" && statusCode >= 400 && statusCode < 500) {
    return problem(statusCode, "REQUEST_MALFORMED", "The request's address or headers cannot be read.");
  }
  return { ...problem(500, "INTERNAL_ERROR", "The service failed, through no fault of the request."), hint: REPEAT };
}

function unavailable(code: string): Problem {
  return { ...problem(503, code, "The service cannot do this now, through no fault of the request."), hint: REPEAT };
}

function problem(status: number, code: string, detail: string): Problem {
  return { type: "about:blank", title: STATUS_CODES[status] ?? "Error", status, code, detail };
}
