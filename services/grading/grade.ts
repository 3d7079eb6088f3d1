import type { Verdict } from "../../verifier-js/format/statement.js";
import type { Diagnostic } from "../verdict/diagnostic.js";

export const STATUS_OF_VERDICT = { PASS: "resolved", FAIL: "unresolved", INCONCLUSIVE: "inconclusive" } as const;

export type Outcome =
  | { readonly status: "empty_patch" }
  | {
      readonly status: "error";
      /** Whether the host or fixbond is to blame, so that the same input may yet get a verdict. */
      readonly host_fault: boolean;
      readonly diagnostics: readonly Diagnostic[];
    }
  | {
      readonly status: (typeof STATUS_OF_VERDICT)[Verdict];
      readonly verdict: Verdict;
      readonly reason: string;
      /** The receipt's file. */
      readonly receipt: string;
      /** Whether an earlier run judged it. */
      readonly resumed: boolean;
      readonly diagnostics: readonly Diagnostic[];
    };

/** What became of one prediction. Its members are spelled as SWE-bench spells them. */
export type Grade = { readonly instance_id: string; readonly model_name_or_path: string } & Outcome;
