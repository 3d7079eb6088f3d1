import rateLimit, { normalizeIP } from "@fastify/rate-limit";
import { isIP } from "node:net";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { authenticate, type Holder } from "../../jobs/accounts/authenticate.js";
import type { Parts } from "../../jobs/parts.js";
import { Refusal } from "../../verdict/diagnostic.js";
import type { Route } from "../../wire/route.js";
import type { Limits } from "../limits.js";
import { TryLater } from "../try-later.js";

/** They must answer whatever their caller's token and rate, and while the database is down. */
const PROBES = ["/healthz", "/readyz"];
const COUNTED_CALLERS = 50_000;

export type Admit = (request: FastifyRequest, route: Pick<Route, "path" | "roles">) => Promise<Holder | undefined>;

/** Checks the token, the rate and the role, in that order and before any of the body is read. */
export async function admitCallers(
  app: FastifyInstance,
  parts: Pick<Parts, "db" | "clock">,
  limits: Limits,
): Promise<Admit> {
  await app.register(rateLimit, { global: false });
  const perMinute = (max: number) => {
    const options = { max, timeWindow: 60_000, cache: COUNTED_CALLERS, keyGenerator: holderOf };
    const count = app.createRateLimit(options);
    return async (request: FastifyRequest): Promise<void> => {
      const state = await count(request);
      if (state.isAllowed || !state.isExceeded) return;
      const who = request.account ? "An account" : "An address without a good token";
      throw new TryLater("RATE_LIMITED", `${who} may make ${max} requests a minute.`, state.ttlInSeconds);
    };
  };
  const countAccount = perMinute(limits.requestsPerMinute);
  const countAddress = perMinute(limits.anonymousRequestsPerMinute);

  return async (request, { path, roles }) => {
    if (PROBES.includes(path)) return undefined;
    const account = await accountOf(parts, request).catch(async (error: unknown) => {
      if (error instanceof Refusal) await countAddress(request);
      throw error;
    });
    request.account = account?.name;
    // A worker's evidence must get through, however much there is to judge.
    if (account?.role !== "worker") await (account ? countAccount : countAddress)(request);
    if (roles === "public" || (account && roles.includes(account.role))) return account;
    const hint = `Send \`Authorization: Bearer TOKEN\`, for an account whose role is ${roles.join(" or ")}.`;
    if (!account) throw new Refusal("TOKEN_MISSING", "This route needs a token.", { hint });
    throw new Refusal("ROLE_FORBIDDEN", `This route is not for the role ${account.role}.`, { hint });
  };
}

export async function accountOf(
  parts: Pick<Parts, "db" | "clock">,
  { headers: { authorization } }: FastifyRequest,
): Promise<Holder | undefined> {
  return authorization ? authenticate(parts, /^bearer\s+(\S+)$/i.exec(authorization)?.[1] ?? "") : undefined;
}

/** Whom a request counts against. An IPv6 caller has a whole /64 to choose from. */
export function holderOf({ account, ip }: FastifyRequest): string {
  return account ?? `@${isIP(ip) ? normalizeIP(ip, 64) : "unknown"}`;
}
