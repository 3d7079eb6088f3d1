import type { Generated, JSONColumnType } from "kysely";
import type { Outcome } from "../../../verifier-js/format/decision.js";
import type { Sent } from "../escrow.js";
import type { Change } from "../events.js";
import type { Job } from "../job.js";
import type { Stake } from "./money.js";

/** The one row. */
export interface LedgerRow {
  sole: true;
  contract: string;
  token: string;
  symbol: string;
  decimals: number;
  key_admin: string;
  settlement_key: string;
  revoked: string[];
  /** The ledger's time at the last call. */
  changed_at: string;
}

declare module "../../store/database.js" {
  interface Tables {
    shadow_ledger: LedgerRow;
    shadow_jobs: { id: string; label: string; job: JSONColumnType<Job> };
    shadow_credits: { account: string; amount: string };
    shadow_events: { id: Generated<string>; change: JSONColumnType<Change> };
    shadow_calls: { caller: string; key: string; digest: string; result: JSONColumnType<Sent> };
    shadow_invoice_lines: {
      line: Generated<string>;
      settled_at: Date;
      job: string;
      outcome: Outcome;
      item: Stake["item"];
      payer: string;
      payee: string;
      amount: string;
    };
  }
}
