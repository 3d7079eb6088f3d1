import type { FastifyReply } from "fastify";
import type { Holder } from "../../jobs/accounts/authenticate.js";
import type { Route } from "../../wire/route.js";

/** A request whose caller is admitted. */
export interface Visit {
  readonly route: Route;
  readonly reply: FastifyReply;
  readonly account: Holder | undefined;
  /** The account, or the address, that it counts against. */
  readonly holder: string;
  /** Made when first asked for: most reads never ask, and aborting one is slow. */
  readonly signal: () => AbortSignal;
}
