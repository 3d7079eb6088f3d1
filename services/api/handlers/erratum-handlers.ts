import { addErratum } from "../../jobs/errata/add-erratum.js";
import { errataFile, listErrata } from "../../jobs/errata/list-errata.js";
import type { Parts } from "../../jobs/parts.js";
import { rememberFor } from "../../jobs/remember-for.js";
import type { ERRATUM_ROUTES } from "../../wire/routes/erratum-routes.js";
import type { Handlers } from "../handlers.js";

export function erratumHandlers(parts: Parts): Handlers<typeof ERRATUM_ROUTES> {
  // Anyone may ask, and each erratum's proof takes queries. So those who ask for all at once share one file.
  const all = rememberFor(0, parts.clock, () => errataFile(parts, {}));
  return {
    listErrata: ({ query }) => listErrata(parts, query),
    downloadErrata: async ({ query }) => ({
      content: await ((query.receipt ?? query.task) ? errataFile(parts, query) : all()),
      name: "errata.json",
    }),
    addErratum: ({ caller, body }) => addErratum(parts, caller, body),
  };
}
