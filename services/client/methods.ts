import type { z } from "zod";
import type { JobEvent } from "../wire/job.js";
import type { Bytes } from "../wire/route.js";
import type { RouteName, ROUTES } from "../wire/routes.js";

type Fields<Of, Part extends string> =
  Of extends Record<Part, infer Schema extends z.ZodType> ? z.input<Schema> : unknown;

type BodyField<Of> = Of extends { readonly body: infer Body }
  ? Body extends z.ZodType
    ? object extends z.input<Body>
      ? { readonly body?: z.input<Body> }
      : { readonly body: z.input<Body> }
    : { readonly body: Uint8Array | string }
  : unknown;

export interface CallOptions {
  /** A write gets a random one, which its retries share. Give your own to repeat it safely after a crash. */
  readonly idempotencyKey?: string;
  readonly signal?: AbortSignal;
}

type RouteOf<Name extends RouteName> = (typeof ROUTES)[Name];

/** A method's one argument: the route's path and query parameters, and its body. */
export type Input<Name extends RouteName> = Fields<RouteOf<Name>, "params"> &
  Fields<RouteOf<Name>, "query"> &
  BodyField<RouteOf<Name>> &
  CallOptions;

export type Output<Name extends RouteName> = RouteOf<Name>["response"] extends Bytes
  ? Uint8Array
  : z.output<RouteOf<Name>["response"]>;

export interface FollowOptions {
  readonly job: string;
  /** The id of the last event that you have. Without it, the job's events come from its first. */
  readonly lastEventId?: string;
  readonly signal?: AbortSignal;
}

export type Client = {
  readonly [Name in Exclude<RouteName, "followJob">]: object extends Input<Name>
    ? (input?: Input<Name>) => Promise<Output<Name>>
    : (input: Input<Name>) => Promise<Output<Name>>;
} & {
  /** Yields each of a job's events once, in order, across reconnections. It ends when the job is settled or lapsed. */
  readonly followJob: (input: FollowOptions) => AsyncGenerator<JobEvent, void>;
};
