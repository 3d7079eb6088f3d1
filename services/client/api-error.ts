export interface ApiErrorDetails {
  readonly status: number;
  readonly hint?: string | undefined;
  readonly path?: string | undefined;
  readonly retryAfterMs?: number | undefined;
}

/**
 * A call that failed. `code` is the server's, or one of the client's own: SERVER_URL_INVALID, TOKEN_MALFORMED,
 * REQUEST_INVALID, SERVER_UNREACHABLE, SERVER_TIMED_OUT, SERVER_REDIRECTED and RESPONSE_UNEXPECTED.
 */
export class ApiError extends Error {
  override readonly name = "ApiError";
  readonly code: string;
  /** The HTTP status, or 0 if no answer came. */
  readonly status: number;
  readonly hint: string | undefined;
  readonly path: string | undefined;
  /** How long the server asked the caller to wait. */
  readonly retryAfterMs: number | undefined;

  constructor(code: string, message: string, details: ApiErrorDetails, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
    this.status = details.status;
    this.hint = details.hint;
    this.path = details.path;
    this.retryAfterMs = details.retryAfterMs;
  }
}
