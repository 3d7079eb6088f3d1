import type { ColumnType, Generated, JSONColumnType } from "kysely";
import type { Fairness } from "../../../verifier-js/words/fairness.js";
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
    gate_tasks: {
      upload: string;
      position: Generated<string>;
      owner: string;
      title: string;
      created_at: Date;
      /** The digest. It is null until the upload is sealed, as is `screening`. */
      task: string | null;
      screening: Evidence["screening"] | null;
      strength: Fairness["strength"];
      warnings: Generated<number>;
      /** Whether those two have been read from the seal. */
      counted: Generated<boolean>;
      approved_at: Date | null;
      erased: Generated<boolean>;
    };
    gate_screenings: { upload: string; attempt: ColumnType<string, number, never>; worker: string };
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
      /** It came from a backup, which lacks any patch that was uploaded later. */
      restored: Generated<boolean>;
    };
    /** `agent` is the wallet that claimed the job, and `actor` the account that uploaded. */
    gate_uploads: { job: string; patch: string; task: string; agent: string; actor: string };
    gate_runs: {
      job: string;
      run: ColumnType<string, number, never>;
      /** The digest of the patch that was given out. */
      patch: string;
      task: string;
      agent: string;
      worker: string;
      /** The sandbox that the attempt was granted for. */
      sandbox: string;
      started_at: Date;
      /** Whether its report has a sandbox fault. Null until that comes, and for good if the worker was lost. */
      fault: boolean | null;
    };
    gate_abandoned: { job: string };
    gate_second_checks: {
      id: Generated<string>;
      job: string;
      receipt: string;
      /** `verdict` is the finding of `evidence` and `model` together. */
      channel: Channel | "verdict";
      opinion: Opinion;
      verdict: DerivedVerdict;
      answered_at: Date;
    };
    gate_payloads: { job: string; payload: Buffer; certificate: string };
    gate_settlements: { job: string; settlement: JSONColumnType<Settlement> };
    gate_errata: {
      id: string;
      task: string;
      job: string | null;
      receipt: string | null;
      source: string;
      envelope: JSONColumnType<Envelope>;
      certificate: string;
    };
    gate_receipts: {
      job: string;
      envelope: JSONColumnType<Envelope>;
      /** The receipt's file. */
      released: string | null;
    };
  }
}
