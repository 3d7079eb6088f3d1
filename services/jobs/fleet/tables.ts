import type { Isolation } from "../../../verifier-js/format/isolation.js";

declare module "../../store/database.js" {
  interface Tables {
    /** Each worker's account that has ever called. `present_until` is by the database's clock. */
    workers: { account: string; sandbox: Isolation; present_until: Date };
  }
}
