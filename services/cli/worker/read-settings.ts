import { checkRedisUrl } from "../../jobs/queue/redis-url.js";
import { checkServerUrl } from "../../jobs/worker/server-url.js";
import type { WorkerSettings } from "../../jobs/worker/start-worker.js";
import type { SandboxName } from "../../../sandbox/sandbox.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { strengthBudget } from "../../verdict/strength/budget.js";
import { readToken } from "../remote/open-server.js";

export interface WorkerOptions {
  readonly server?: string;
  readonly tokenFile?: string;
  readonly concurrency: string;
  /** In seconds. */
  readonly grace: number;
  readonly allowHttp?: true;
  readonly sandbox: SandboxName;
}

const MAX_CONCURRENCY = 64;

export async function readSettings(
  options: WorkerOptions,
  env: NodeJS.ProcessEnv,
): Promise<Omit<WorkerSettings, "home">> {
  const { server, allowHttp = false, sandbox } = options;
  if (!server?.trim()) {
    throw new Refusal("SERVER_MISSING", "No server is named.", { hint: "Give --server, or set FIXBOND_SERVER." });
  }
  const serverUrl = checkServerUrl(server, allowHttp);
  if (!env.REDIS_URL?.trim()) {
    throw new Refusal("REDIS_URL_MISSING", "REDIS_URL is not set.", {
      hint: "Set it as on the server. Without Redis, `fixbond serve` has only the worker that it starts itself.",
    });
  }
  // Screening reads it later, and would fail each time on a bad value.
  strengthBudget({}, env);
  const queue = { redisUrl: checkRedisUrl(env.REDIS_URL) };
  const concurrency = /^\d+$/.test(options.concurrency.trim()) ? Number(options.concurrency) : 0;
  if (concurrency < 1 || concurrency > MAX_CONCURRENCY) {
    throw new Refusal("CONCURRENCY_INVALID", `The concurrency is not a whole number from 1 to ${MAX_CONCURRENCY}.`, {
      hint: "Give --concurrency at most the number of cores.",
    });
  }
  return { serverUrl, allowHttp, queue, concurrency, sandbox, token: await tokenFrom(options.tokenFile, env) };
}

/** A file comes before the variable. */
async function tokenFrom(file: string | undefined, env: NodeJS.ProcessEnv): Promise<string> {
  const token = file ? await readToken(file) : env.FIXBOND_TOKEN?.trim();
  const hint = "Set FIXBOND_TOKEN to a worker's token, or give --token-file a file that holds it alone.";
  if (!token) throw new Refusal("TOKEN_MISSING", "No token is given.", { hint });
  if (!/^[!-~]{1,1000}$/.test(token))
    throw new Refusal("TOKEN_MALFORMED", "The token has other text with it.", { hint });
  return token;
}
