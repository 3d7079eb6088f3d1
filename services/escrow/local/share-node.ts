import { randomBytes } from "node:crypto";
import { type FileHandle, open, readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { findOnPath } from "../../../sandbox/find-on-path.js";
import { runTool } from "../../../sandbox/run-tool.js";
import { withLock } from "../../../sandbox/with-lock.js";
import { replacePrivateFile } from "../../signing/keys/private-file.js";
import { httpRpc, isUnreachable, type Rpc } from "../chain/rpc.js";
import { DurableNode } from "./durable-node.js";
import { serveRpc } from "./serve-rpc.js";

export interface SharedNode {
  /** It keeps its port from one host to the next, if it can. The path is a secret, which keeps other users out. */
  readonly url: string;
  readonly request: Rpc;
  close(): Promise<void>;
}

const endpointShape = z.object({ port: z.int().min(0).max(65_535), path: z.string().regex(/^[0-9a-f]{32}$/) });
type Endpoint = z.infer<typeof endpointShape>;

/**
 * The node of the chain in `folder`. The first process to ask hosts it, and the others are its guests. When the host
 * ends, a guest takes over. So there is no daemon to start, and none is left behind.
 */
export async function shareNode(folder: string): Promise<SharedNode> {
  let current = await attach(folder);
  let attaching: Promise<void> | undefined;
  let closed = false;
  const reattach = async (): Promise<void> => {
    await current.close();
    current = await attach(folder);
  };
  return {
    get url() {
      return current.url;
    },
    async request(method, params) {
      await attaching;
      if (closed) throw new Error("The local chain has been closed.");
      const used = current;
      try {
        return await used.request(method, params);
      } catch (error) {
        if (isUnreachable(error) && used === current && !used.hosting && !closed) {
          await (attaching ??= reattach().finally(() => (attaching = undefined)));
        }
        throw error;
      }
    },
    async close() {
      closed = true;
      await attaching?.catch(() => undefined);
      await current.close();
    },
  };
}

function attach(folder: string): Promise<SharedNode & { hosting: boolean }> {
  // A host keeps this lock until it serves, so a guest never reads the endpoint of a host that is long gone.
  return withLock(join(folder, "start.lock"), async () => {
    const lock = await open(join(folder, "host.lock"), "a", 0o600);
    try {
      const endpoint = await readEndpoint(folder);
      const { status } = await runTool(findOnPath("flock") ?? "/usr/bin/flock", ["-n", "3"], {
        descriptors: [lock.fd],
      });
      if (status === 0) return { ...(await host(folder, endpoint, lock)), hosting: true };
      await lock.close();
      const url = urlOf(endpoint);
      return { url, request: httpRpc(url), close: () => Promise.resolve(), hosting: false };
    } catch (error) {
      await lock.close();
      throw error;
    }
  });
}

async function host(folder: string, { port, path }: Endpoint, lock: FileHandle): Promise<SharedNode> {
  const start = (): Promise<DurableNode> => DurableNode.start(join(folder, "history.jsonl"));
  let node = await start();
  let restarting: Promise<unknown> | undefined;
  let closing: Promise<void> | undefined;
  const request: Rpc = async (method, params) => {
    if (!node.running && !closing) {
      restarting ??= node.stop().then(async () => (node = await start()));
      await restarting.finally(() => (restarting = undefined));
    }
    return node.request(method, params);
  };
  const server = await serveRpc(request, path, port).catch((error: unknown) => node.stop().then(() => raise(error)));
  const close = async (): Promise<void> => {
    await server.close();
    await restarting?.catch(() => undefined);
    await node.stop().finally(() => lock.close());
  };
  const endpoint = { port: server.port, path };
  await replacePrivateFile(join(folder, "endpoint.json"), endpoint).catch((error: unknown) =>
    close().then(() => raise(error)),
  );
  return { url: urlOf(endpoint), request, close: () => (closing ??= close()) };
}

async function readEndpoint(folder: string): Promise<Endpoint> {
  try {
    return endpointShape.parse(JSON.parse(await readFile(join(folder, "endpoint.json"), "utf8")));
  } catch {
    return { port: 0, path: randomBytes(16).toString("hex") };
  }
}

const urlOf = ({ port, path }: Endpoint): string => `http://127.0.0.1:${port}/${path}`;

function raise(error: unknown): never {
  throw error;
}
