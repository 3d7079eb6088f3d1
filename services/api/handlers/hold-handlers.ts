import { decideHold } from "../../jobs/holds/decide-hold.js";
import { holdDownload } from "../../jobs/holds/hold-download.js";
import { viewHold } from "../../jobs/holds/view-hold.js";
import type { Parts } from "../../jobs/parts.js";
import { listHeldJobs } from "../../jobs/records/list-jobs.js";
import type { HOLD_ROUTES } from "../../wire/routes/hold-routes.js";
import type { Handlers } from "../handlers.js";

export function holdHandlers(parts: Parts): Handlers<typeof HOLD_ROUTES> {
  return {
    listHolds: ({ caller, query }) => listHeldJobs(parts, caller, query),
    getHold: ({ caller, params }) => viewHold(parts, caller, params.job),
    downloadHold: ({ caller, params }) => holdDownload(parts, caller, params.job),
    postDecision: ({ caller, params, body }) => decideHold(parts, caller, params.job, body),
  };
}
