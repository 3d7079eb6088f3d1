import type { ColumnType, Generated, JSONColumnType } from "kysely";
import type { Envelope } from "../../../verifier-js/format/envelope.js";
import type { Settlement } from "../../../verifier-js/format/settlement.js";
import type { Terms } from "../../../verifier-js/format/terms.js";
import type {} from "../../store/database.js";
import type { Evidence } from "../../verdict/evidence.js";
import type { ActionType, Facts } from "../actions/actions.js";
import type { Certificate } from "../policy/certificate.js";
import type { Channel, DerivedVerdict, Opinion } from "../second-check/second-check.js";

declare module "../../store/database.js" {
  interface Tables {
    gate_accounts: { actor: string; address: string };
    gate_roster: { reviewer: string };
    gate_tasks: { task: string; owner: string; screening: Evidence["screening"]; erased: Generated<boolean> };
    gate_certificates: {
      id: Generated<string>;
      /** What a retry has in common with the first request. Null if each request is decided anew. */
      request: string | null;
      type: ActionType;
      actor: string;
      target: string;
      issued_at: Date;
      certificate: JSONColumnType<Certificate>;
      facts: JSONColumnType<Facts>;
      /** `void` had no effect, and never will. */
      state: "issued" | "used" | "void";
      /** The index of its decision in the journal. */
      entry: ColumnType<string | null, undefined, number>;
      /** What the effect's first step left for its second. */
      kept: string | null;
    };
    gate_terms: {
      job: string;
      task: string;
      terms: JSONColumnType<Terms>;
      signature: string;
      /** Seen to be settled, or past funding. It answers for a ledger that the gate does not have open. */
      ended: Generated<boolean>;
    };
    gate_uploads: { job: string; patch: string; content: Buffer };
    gate_runs: {
      certificate: string;
      job: string;
      task: string;
      agent: string;
      started_at: Date;
      /** A RunReport, as text because a test's id may hold a NUL. Null until the run ends, and once its task is erased. */
      report: string | null;
    };
    gate_second_checks: {
      id: Generated<string>;
      job: string;
      receipt: string;
      /** `verdict` is the finding of `evidence` and `model` together. */
      channel: Channel | "verdict";
      opinion: Opinion;
      verdict: DerivedVerdict;
      reason: string;
      answered_at: Date;
    };
    gate_payloads: { job: string; payload: Buffer; certificate: string };
    gate_settlements: { job: string; settlement: JSONColumnType<Settlement> };
    gate_receipts: {
      job: string;
      envelope: JSONColumnType<Envelope>;
      /** The receipt's file. */
      released: string | null;
    };
  }
}
