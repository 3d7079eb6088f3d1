import { HostError } from "../../../sandbox/host-error.js";
import { packageVersion } from "../../../sandbox/package-root.js";
import type { Isolation } from "../../../verifier-js/format/isolation.js";
import { ApiError, type Client, type Output } from "../../client/index.js";
import { Refusal } from "../../verdict/diagnostic.js";

const GREETING_MS = 30_000;

/** Checks the token and the sandbox, and that both sides would read a seal and a report alike. */
export async function greet(client: Client, sandbox: Isolation): Promise<Output<"greetService">> {
  const greeting = await client
    .greetService({ body: { sandbox }, signal: AbortSignal.timeout(GREETING_MS) })
    .catch(explain);
  if (greeting.version === packageVersion) return greeting;
  throw new Refusal("VERSION_MISMATCH", `The server runs fixbond ${greeting.version}, and this is ${packageVersion}.`, {
    hint: "Install the server's version on this host.",
  });
}

function explain(error: unknown): never {
  const hint = "Check the address, and that `fixbond serve` runs there.";
  if (!(error instanceof ApiError)) throw new HostError("SERVER_TIMED_OUT", "The server did not answer.", hint);
  if (error.status === 409) throw new Refusal(error.code, error.message, { hint: error.hint ?? hint });
  if (error.status !== 401 && error.status !== 403) throw new HostError(error.code, error.message, error.hint ?? hint);
  throw new Refusal("WORKER_TOKEN_REFUSED", `The server refuses the token: ${error.message}`, {
    hint: "Ask the operator for a token of an account with the role worker.",
  });
}
