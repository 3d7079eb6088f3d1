export interface Diagnostic {
  /** Stable, in upper snake case. */
  readonly code: string;
  readonly severity: "error" | "warning" | "note";
  readonly message: string;
  /** What to do about it. */
  readonly hint?: string;
  /** The file, or the test, that it is about. */
  readonly path?: string;
}

/** Input that fixbond will not take. No receipt is issued for it. */
export class Refusal extends Error {
  override readonly name = "Refusal";
  readonly diagnostic: Diagnostic;

  constructor(code: string, message: string, details: { hint?: string; path?: string } = {}, options?: ErrorOptions) {
    super(message, options);
    this.diagnostic = { code, severity: "error", message, ...details };
  }
}
