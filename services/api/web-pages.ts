import { readFile } from "node:fs/promises";
import { join } from "node:path";
import fastifyStatic from "@fastify/static";
import type { FastifyInstance, FastifyRequest } from "fastify";
import { formatPublicKey, parsePublicKey } from "../../verifier-js/crypto/public-key.js";
import { ROUTES } from "../wire/routes.js";

/** Each built page, and the paths at which it is shown. */
const PAGES = {
  verify: ["/verify"],
  journal: ["/journal"],
  jobs: ["/jobs", "/jobs/:job"],
  tasks: ["/tasks", "/tasks/:task"],
  review: ["/review", "/review/:job"],
  trust: ["/trust"],
};

const POLICY = /<meta http-equiv="Content-Security-Policy" content="([^"]+)"/;
const ROOT_SLOT = '<meta name="fixbond-root" content=""';

/** Serves the pages that `npm run build` wrote to `webRoot`. */
export async function registerWebPages(app: FastifyInstance, webRoot: string): Promise<void> {
  await app.register(async (pages) => {
    await pages.register(fastifyStatic, { root: join(webRoot, "assets"), serve: false });
    // An asset is named by its content.
    pages.get<{ Params: { file: string } }>("/assets/:file", ({ params: { file } }, reply) =>
      /^\w[\w.-]{0,99}$/.test(file) ? reply.sendFile(file, { maxAge: "365d", immutable: true }) : reply.callNotFound(),
    );
    pages.get("/", (_request, reply) => reply.redirect("./jobs"));

    for (const [name, paths] of Object.entries(PAGES)) {
      for (const path of paths) {
        pages.get(path, async (request, reply) => {
          const built = await readFile(join(webRoot, `${name}.html`), "utf8");
          // Its addresses are relative, so that a proxy can put the service under any path.
          const html = path.includes("/:") ? built.replaceAll('="./', '="../') : built;
          // The policy is in the page, so that a saved copy keeps it. Only a header can forbid framing.
          const policy = `${POLICY.exec(html)?.[1] ?? "default-src 'none'"}; frame-ancestors 'none'`;
          const root = html.includes(ROOT_SLOT) ? await rootOf(request) : "";
          return reply
            .headers({ "content-security-policy": policy, "cache-control": "no-cache" })
            .type("text/html; charset=utf-8")
            .send(html.replace(ROOT_SLOT, `<meta name="fixbond-root" content="${root}"`));
        });
      }
    }
  });
}

/** The root that the API would name to this reader. With none, the page asks the reader for one. */
async function rootOf({ server, ip }: FastifyRequest): Promise<string> {
  const response = await server.inject({ url: ROUTES.getService.path, remoteAddress: ip });
  const key = response.statusCode === 200 ? parsePublicKey(response.json<{ root: string }>().root) : undefined;
  return key ? formatPublicKey(key) : "";
}
