import { packageVersion } from "../../../sandbox/package-root.js";
import { jobEvent } from "../../wire/job.js";
import type { Routes } from "../../wire/route.js";
import { webhookEvent, webhookMessage } from "../../wire/routes/webhook-routes.js";
import { problem } from "../../wire/scalars.js";
import { PROBLEM_MEDIA } from "../answers/send-problem.js";
import { KEY_PATTERN } from "../idempotency/idempotency-key.js";
import type { Limits } from "../limits.js";
import { jsonSchema } from "./json-schema.js";
import { operation } from "./operation.js";

export function openApiDocument(routes: Routes, url: string, limits: Limits): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const [name, route] of Object.entries(routes)) {
    (paths[route.path.replace(/:(\w+)/g, "{$1}")] ??= {})[route.method.toLowerCase()] = operation(name, route, limits);
  }
  return {
    openapi: "3.1.0",
    info: { title: "fixbond", version: packageVersion, summary: "Escrow for bug fixes" },
    servers: [{ url }],
    paths,
    webhooks: Object.fromEntries(webhookEvent.options.map((type) => [type, { post: webhook(type) }])),
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer", description: "An account's token." } },
      schemas: {
        Problem: jsonSchema(problem),
        JobEvent: jsonSchema(jobEvent),
        WebhookMessage: jsonSchema(webhookMessage),
      },
      parameters: {
        IdempotencyKey: {
          ...header("Idempotency-Key", "For 24 hours, the same request under this key gets the first answer."),
          schema: { type: "string", pattern: KEY_PATTERN.source },
        },
        LastEventId: header("Last-Event-ID", "The stream resumes after this event."),
      },
      responses: {
        Problem: {
          description: "A refusal or a failure, as in RFC 9457. Its `code` is stable.",
          headers: {
            "Retry-After": { description: "The seconds after which a repeat may work.", schema: { type: "integer" } },
          },
          content: { [PROBLEM_MEDIA]: { schema: { $ref: "#/components/schemas/Problem" } } },
        },
      },
    },
  };
}

function webhook(type: string): object {
  const headers = [
    header("webhook-id", "The same for each attempt at one message."),
    header("webhook-timestamp", "The attempt's time, in seconds since 1970."),
    header("webhook-signature", "`v1,` and the HMAC-SHA256 of `id.timestamp.body`, in base64."),
  ];
  return {
    summary: `The event ${type}, signed as Standard Webhooks specifies`,
    parameters: headers.map((parameter) => ({ ...parameter, required: true })),
    requestBody: {
      required: true,
      content: { "application/json": { schema: { $ref: "#/components/schemas/WebhookMessage" } } },
    },
    responses: { "2XX": { description: "Received. After any other answer, it is sent again." } },
  };
}

function header(name: string, description: string): object {
  return { name, in: "header", description, schema: { type: "string" } };
}
