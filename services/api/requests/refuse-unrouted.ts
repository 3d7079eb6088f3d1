import type { FastifyReply, FastifyRequest } from "fastify";
import { Refusal } from "../../verdict/diagnostic.js";

const METHODS = ["GET", "POST", "DELETE"] as const;

export function refuseUnrouted({ server, method, url }: FastifyRequest, reply: FastifyReply): never {
  const allowed = METHODS.filter((other) => server.findRoute({ method: other, url }) !== null);
  if (allowed.length === 0 || allowed.some((other) => other === method)) {
    throw new Refusal("ROUTE_NOT_FOUND", "Nothing has that address.", { hint: "/openapi.json lists the routes." });
  }
  reply.header("allow", allowed.join(", "));
  throw new Refusal("METHOD_NOT_ALLOWED", `That address takes ${allowed.join(" or ")}, not ${method}.`);
}
