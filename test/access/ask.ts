import { request } from "node:http";
import { buildRequest } from "../../services/client/build-request.js";
import { connectionOf } from "../../services/client/connection.js";
import { type RouteName, ROUTES } from "../../services/wire/routes.js";

export interface Answer {
  readonly status: number;
  readonly code: string | undefined;
  readonly headers: string;
  readonly body: Buffer;
}

/** One call, as its bytes came: the typed client would drop whatever its schema does not name. A stream ends at `lastEvent`. */
export function ask(url: string, token: string | undefined, route: RouteName, input: object, lastEvent?: string) {
  const {
    url: target,
    method,
    headers,
    body,
  } = buildRequest(connectionOf({ url, token }), ROUTES[route], { ...input });
  return new Promise<Answer>((resolve, reject) => {
    const sent = request(target, { method, headers }, (response) => {
      const [status, chunks] = [response.statusCode!, [] as Buffer[]];
      const end = (): void => {
        const whole = Buffer.concat(chunks);
        const code = status < 400 ? undefined : JSON.parse(whole.toString()).code;
        resolve({ status, code, headers: response.rawHeaders.join("\n"), body: whole });
      };
      response.on("end", end).on("error", reject);
      response.on("data", (chunk) => {
        chunks.push(chunk);
        if (route !== "followJob" || !new RegExp(`^id: ${lastEvent}\n.*\n\n`, "ms").test(chunks.join(""))) return;
        end();
        response.destroy();
      });
    });
    sent.on("error", reject).end(body);
  });
}
