import { resolve } from "node:path";
import { HostError } from "../../../sandbox/host-error.js";
import { decodeText } from "../../../verifier-js/encoding/decode-text.js";
import { ApiError, type Client, type ClientOptions, createClient } from "../../client/index.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { warning } from "../escrow/report.js";
import { diagnosticLines, printLines } from "../output.js";
import { readFileStart } from "../verify/read-file-start.js";

export interface ServerOptions {
  readonly server: string;
  readonly tokenFile?: string | undefined;
}

export interface Server {
  readonly url: string;
  readonly hasToken: boolean;
  readonly client: Client;
  /** For long waits: it outlasts a restart of the service. */
  readonly patient: Client;
  readonly clientWith: (options: Pick<ClientOptions, "retry" | "timeoutMs">) => Client;
}

const OWN_REFUSALS = ["SERVER_URL_INVALID", "TOKEN_MALFORMED", "REQUEST_INVALID", "SERVER_REDIRECTED"];
// The service's own hints for these speak of HTTP headers.
const GIVE_TOKEN = "Set FIXBOND_TOKEN, or give --token-file. The operator issues tokens.";
const OTHER_TOKEN = "`fixbond account show` says whose token this is, and --help whose command.";

export async function openServer({ server, tokenFile }: ServerOptions): Promise<Server> {
  const url = server.trim();
  const token = (tokenFile === undefined ? process.env.FIXBOND_TOKEN : await readToken(tokenFile))?.trim();
  const clientWith: Server["clientWith"] = (options) => createClient({ url, token, ...options });
  const client = clientWith({});
  if (token && new URL(url).protocol === "http:" && !isLoopback(url)) {
    const exposed = warning("NO_TLS", `Your token travels to ${url} unencrypted.`, "Ask for an https:// address.");
    printLines(diagnosticLines(exposed), process.stderr);
  }
  return { url, hasToken: Boolean(token), client, patient: clientWith({ retry: { retries: 15 } }), clientWith };
}

export function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

/** Sorts a failed call into the two exit statuses: what the user can mend, and what the service must. */
export function explainApiError(error: unknown): unknown {
  if (!(error instanceof ApiError)) return error;
  const { code, message, status, path } = error;
  if (code === "SERVER_UNREACHABLE") {
    return new HostError(code, message, "Start `fixbond serve`, or name the service with --server or FIXBOND_SERVER.");
  }
  const refused = OWN_REFUSALS.includes(code) || (status >= 400 && status < 500 && code !== "RESPONSE_UNEXPECTED");
  if (!refused)
    return new HostError(code, message, error.hint ?? "Try again, or tell the service's operator.", { cause: error });
  const hint = status === 401 ? GIVE_TOKEN : code === "ROLE_FORBIDDEN" ? OTHER_TOKEN : error.hint;
  return new Refusal(code, message, { ...(hint && { hint }), ...(path && { path }) }, { cause: error });
}

export async function readToken(path: string): Promise<string> {
  // The name is not shown: it might be the token itself, given by mistake.
  const content = await readFileStart(resolve(path), "the token", 4096).catch(() => undefined);
  const token = content && decodeText(content)?.trim();
  if (token) return token;
  throw new Refusal("TOKEN_FILE_INVALID", "--token-file does not name a readable file with text in it.", {
    hint: "Give a file that holds the token alone, or set FIXBOND_TOKEN.",
  });
}
