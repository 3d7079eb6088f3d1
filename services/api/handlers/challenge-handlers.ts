import { listBeliefs } from "../../jobs/beliefs/view-beliefs.js";
import type { PassSettings } from "../../jobs/challenge/settings.js";
import { startPass } from "../../jobs/challenge/start-pass.js";
import { listPasses, viewPass } from "../../jobs/challenge/view-pass.js";
import type { Parts } from "../../jobs/parts.js";
import type { CHALLENGE_ROUTES } from "../../wire/routes/challenge-routes.js";
import type { Handlers } from "../handlers.js";

export function challengeHandlers(parts: Parts, settings: PassSettings): Handlers<typeof CHALLENGE_ROUTES> {
  return {
    listBeliefs: ({ caller, params, query }) => listBeliefs(parts, caller, params.task, query),
    startPass: async ({ caller, body }) => viewPass(parts, await startPass(parts, caller, body, settings)),
    listPasses: ({ query }) => listPasses(parts, query),
    getPass: ({ params }) => viewPass(parts, params.pass),
  };
}
