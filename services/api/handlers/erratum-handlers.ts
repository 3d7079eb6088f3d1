import { addErratum } from "../../jobs/errata/add-erratum.js";
import { errataFile, listErrata } from "../../jobs/errata/list-errata.js";
import type { Parts } from "../../jobs/parts.js";
import type { ERRATUM_ROUTES } from "../../wire/routes/erratum-routes.js";
import type { Handlers } from "../handlers.js";

export function erratumHandlers(parts: Parts): Handlers<typeof ERRATUM_ROUTES> {
  return {
    listErrata: ({ query }) => listErrata(parts, query),
    downloadErrata: async ({ query }) => ({ content: await errataFile(parts, query), name: "errata.json" }),
    addErratum: ({ caller, body }) => addErratum(parts, caller, body),
  };
}
