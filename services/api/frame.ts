import type { FastifyRequest } from "fastify";
import type { EventStreams } from "./answers/event-streams.js";
import type { AnswerOnce } from "./idempotency/answer-once.js";
import type { Limits } from "./limits.js";
import type { Admit } from "./requests/admit-caller.js";
import type { Memory } from "./requests/memory.js";
import type { OpenRequests } from "./requests/open-requests.js";

/** What all the routes of one server share. */
export interface Frame {
  readonly limits: Limits;
  /** The data folder. */
  readonly home: string;
  readonly publicUrl: () => string;
  readonly admit: Admit;
  /** Rejects if the request's token is no longer good. */
  readonly recheck: (request: FastifyRequest) => Promise<unknown>;
  readonly answerOnce: AnswerOnce;
  readonly requests: OpenRequests;
  readonly streams: EventStreams;
  readonly memory: Memory;
}
