import type { z } from "zod";
import type { Caller } from "../jobs/caller.js";
import type { Spool } from "../jobs/memory/spool.js";
import type { Bytes, Route, Routes } from "../wire/route.js";
import type { JobEvent } from "../wire/job.js";

type Parsed<Schema> = Schema extends z.ZodType ? z.output<Schema> : Schema extends Bytes ? Uint8Array : undefined;

/** A request that has passed its route's roles and schemas. */
export interface Request<Of extends Route> {
  readonly caller: Of["roles"] extends "public" ? Caller | undefined : Caller;
  readonly params: Parsed<Of["params"]>;
  readonly query: Parsed<Of["query"]>;
  readonly body: Of extends { heavy: true; body: Bytes } ? Spool : Parsed<Of["body"]>;
  /** The service's address, as its users know it. */
  readonly publicUrl: string;
  /** Where an event stream resumes. */
  readonly lastEventId: string | undefined;
  /** Aborted when the connection closes, or the service stops. */
  readonly signal: AbortSignal;
}

/** An answer that is not JSON. With a name, it is sent as an attachment. */
export interface Content {
  readonly content: Uint8Array | string | Spool;
  readonly name?: string;
}

type Answer<Response> = Response extends z.ZodType
  ? z.input<Response>
  : Response extends { readonly media: "text/event-stream" }
    ? AsyncIterable<JobEvent>
    : Content;

/** One function for each route. A handler refuses by throwing a Refusal, a Denial or an EscrowRefusal. */
export type Handlers<Table extends Routes> = {
  readonly [Name in keyof Table]: (request: Request<Table[Name]>) => Promise<Answer<Table[Name]["response"]>>;
};
