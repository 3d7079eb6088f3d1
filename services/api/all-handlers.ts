import type { Caller } from "../jobs/caller.js";
import type { PassSettings } from "../jobs/challenge/settings.js";
import type { Parts } from "../jobs/parts.js";
import type { LeaseSettings } from "../jobs/queue/leases.js";
import type { WebhookOptions } from "../jobs/webhooks/target-rules.js";
import type { ROUTES } from "../wire/routes.js";
import type { Handlers } from "./handlers.js";
import { accountHandlers } from "./handlers/account-handlers.js";
import { challengeHandlers } from "./handlers/challenge-handlers.js";
import { erratumHandlers } from "./handlers/erratum-handlers.js";
import { holdHandlers } from "./handlers/hold-handlers.js";
import { jobHandlers } from "./handlers/job-handlers.js";
import { publicHandlers, type PublicOptions } from "./handlers/public-handlers.js";
import { taskHandlers } from "./handlers/task-handlers.js";
import { webhookHandlers } from "./handlers/webhook-handlers.js";
import { workerHandlers } from "./handlers/worker-handlers.js";

export interface HandlerOptions extends PublicOptions, WebhookOptions, LeaseSettings, PassSettings {
  /** It gets the time at which each worker last asked for work, or said that it was at it. */
  readonly workersSeen: Map<string, Date>;
}

export function allHandlers(parts: Parts, options: HandlerOptions): Handlers<typeof ROUTES> {
  const forWorkers = workerHandlers(parts, options);
  const noting =
    <Given extends { readonly caller: Caller }, Answer>(handler: (request: Given) => Answer) =>
    (request: Given): Answer => {
      options.workersSeen.set(request.caller.name, parts.clock());
      return handler(request);
    };
  return {
    ...publicHandlers(parts, options),
    ...accountHandlers(parts),
    ...taskHandlers(parts),
    ...jobHandlers(parts, options),
    ...holdHandlers(parts),
    ...challengeHandlers(parts, options),
    ...erratumHandlers(parts),
    ...webhookHandlers(parts, options),
    ...forWorkers,
    greetService: noting(forWorkers.greetService),
    takeLease: noting(forWorkers.takeLease),
    sendHeartbeat: noting(forWorkers.sendHeartbeat),
  };
}
