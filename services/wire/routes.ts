import { ACCOUNT_ROUTES } from "./routes/account-routes.js";
import { CHALLENGE_ROUTES } from "./routes/challenge-routes.js";
import { ERRATUM_ROUTES } from "./routes/erratum-routes.js";
import { HOLD_ROUTES } from "./routes/hold-routes.js";
import { JOB_ROUTES } from "./routes/job-routes.js";
import { PUBLIC_ROUTES } from "./routes/public-routes.js";
import { TASK_ROUTES } from "./routes/task-routes.js";
import { WEBHOOK_ROUTES } from "./routes/webhook-routes.js";
import { WORKER_ROUTES } from "./routes/worker-routes.js";

/** Every route of the API, by its operation id, which is also its method in `fixbond/client`. */
export const ROUTES = {
  ...PUBLIC_ROUTES,
  ...ACCOUNT_ROUTES,
  ...TASK_ROUTES,
  ...JOB_ROUTES,
  ...HOLD_ROUTES,
  ...CHALLENGE_ROUTES,
  ...ERRATUM_ROUTES,
  ...WEBHOOK_ROUTES,
  ...WORKER_ROUTES,
};

export type RouteName = keyof typeof ROUTES;
