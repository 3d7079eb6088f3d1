import type { z } from "zod";
import { type Bytes, isEventStream, type Route } from "../../wire/route.js";
import { takesKey } from "../idempotency/idempotency-key.js";
import { bodyLimitOf, type Limits } from "../limits.js";
import { jsonSchema } from "./json-schema.js";

const PROBLEM = { $ref: "#/components/responses/Problem" };

export function operation(operationId: string, route: Route, limits: Limits): object {
  const { summary, roles, body, response, status = 200 } = route;
  const streams = isEventStream(route);
  return {
    operationId,
    summary,
    description: roles === "public" ? "Anyone may call it." : `Roles: ${roles.join(", ")}.`,
    security: roles === "public" ? [{}, { token: [] }] : [{ token: [] }],
    parameters: [
      ...parameters(route.params, "path"),
      ...parameters(route.query, "query"),
      ...(takesKey(route) ? [{ $ref: "#/components/parameters/IdempotencyKey" }] : []),
      ...(streams ? [{ $ref: "#/components/parameters/LastEventId" }] : []),
    ],
    ...(body && {
      requestBody: {
        description: `At most ${bodyLimitOf(route, limits)} bytes.`,
        required: "media" in body || !body.safeParse({}).success,
        content: content(body),
      },
    }),
    responses: {
      [status]: {
        description: streams ? "Server-sent events. Each one's data is a JobEvent." : "Done.",
        content: content(response),
      },
      ...(route.path === "/readyz" && { 503: { description: "A part is down.", content: content(response) } }),
      "4XX": PROBLEM,
      "5XX": PROBLEM,
    },
  };
}

function parameters(fields: z.ZodObject | undefined, place: "path" | "query"): object[] {
  const { properties = {}, required = [] } = fields ? jsonSchema(fields) : {};
  return Object.entries(properties).map(([name, schema]) => ({
    name,
    in: place,
    required: required.includes(name),
    schema,
  }));
}

function content(body: z.ZodType | Bytes): object {
  return "media" in body ? { [body.media]: {} } : { "application/json": { schema: jsonSchema(body) } };
}
