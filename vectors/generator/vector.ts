import type { ErrorCode, Verdict } from "../../verifier-js/index.js";

/** One case. Its result is written down here from the specification, never taken from a verifier. */
export interface Vector {
  readonly name: string;
  readonly code: ErrorCode | "valid";
  /** A file's exact content, or a value to write as JSON. */
  readonly receipt: Uint8Array | string | object;
  /** Spaces are appended up to this size when the case runs, which keeps large files out of the repository. */
  readonly padTo?: number;
  readonly root?: string;
  readonly keys?: Uint8Array | string | object;
  readonly decision?: Uint8Array | string | object;
  readonly errata?: Uint8Array | string | object;
  /** Members of a valid result beside the usual ones. */
  readonly reports?: object;
  readonly patch?: string;
  readonly task?: string;
  readonly expect?: Verdict;
  /** For a valid receipt in a form that `JSON.parse` cannot read: the same receipt as a value. */
  readonly sameAs?: object;
  /** Left out, it is false, or null for a code that comes before the embedded list is authentic. */
  readonly development?: boolean | null;
}

export function vector(name: string, code: Vector["code"], receipt: Vector["receipt"], rest?: Partial<Vector>): Vector {
  return { name, code, receipt, ...rest };
}
