import type { ErrorCode, Verdict } from "../../verifier-js/index.js";

/** One case in manifest.json. Its paths are relative to that file. vectors/README.md describes the members. */
export interface ManifestCase {
  readonly name: string;
  readonly receipt: string;
  readonly padTo?: number | undefined;
  readonly root: string;
  readonly keys?: string | undefined;
  readonly decision?: string | undefined;
  readonly errata?: string | undefined;
  readonly patch?: string | undefined;
  readonly task?: string | undefined;
  readonly expect?: Verdict | undefined;
  readonly result:
    | {
        valid: true;
        development: boolean;
        id: string;
        verdict: Verdict;
        reason: string;
        service?: object;
        decision?: object;
        errata?: object[];
        errataChecked?: number;
      }
    | { valid: false; development: boolean | null; code: ErrorCode };
}
