import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { Redis } from "ioredis";

export interface TestRedis {
  /** With its password. It serves as REDIS_URL. */
  readonly url: string;
  wipe(): Promise<void>;
  /** SIGKILL. It keeps nothing on disk. */
  stop(): Promise<void>;
  /** Stops it if it runs, and starts it empty on the same port. */
  restart(): Promise<void>;
}

/** A private Redis on a loopback port. */
export async function startRedis(): Promise<TestRedis> {
  const password = randomBytes(12).toString("hex");
  const port = await freePort();
  const url = `redis://:${password}@127.0.0.1:${port}`;
  let server = await launch(port, password);
  const stop = async (): Promise<void> => {
    if (server.kill("SIGKILL")) await once(server, "exit");
  };
  return {
    url,
    stop,
    async restart() {
      await stop();
      server = await launch(port, password);
    },
    async wipe() {
      const client = new Redis(url);
      await client.flushall().finally(() => client.disconnect());
    },
  };
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

function launch(port: number, password: string): Promise<ChildProcess> {
  const settings = ["--bind", "127.0.0.1", "--port", `${port}`, "--requirepass", password, "--save", ""];
  // setpriv has the kernel end it with the test's process, however that ends.
  const server = spawn("setpriv", ["--pdeathsig", "KILL", "redis-server", ...settings, "--dbfilename", password], {
    cwd: tmpdir(),
  });
  let said = "";
  return new Promise((resolve, reject) => {
    const hear = (chunk: Buffer): void => {
      said += chunk.toString();
      if (said.includes("Ready to accept connections")) resolve(server);
    };
    server.stdout.on("data", hear);
    server.stderr.on("data", hear);
    server.on("error", reject).on("close", () => reject(new Error(`redis-server did not start: ${said}`)));
  });
}
