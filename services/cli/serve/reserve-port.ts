import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { Refusal } from "../../verdict/diagnostic.js";

const CAUSES: Readonly<Record<string, string>> = {
  EADDRINUSE: "another program uses that port",
  EACCES: "this user may not use that port",
  EADDRNOTAVAIL: "this host has no such address",
};

export interface ReservedPort {
  readonly port: number;
  /** Where a process on this host reaches it. */
  readonly url: string;
  close(): Promise<void>;
}

/** Holds the port until the service is ready, so that a taken one is reported at once, and a picked one is known. */
export async function reservePort(host: string, wanted: number): Promise<ReservedPort> {
  const server = createServer((socket) => socket.destroy());
  await once(server.listen(wanted, host), "listening").catch((error: unknown) => cannotListen(host, wanted, error));
  const { port, address, family } = server.address() as AddressInfo;
  const reachable = { "0.0.0.0": "127.0.0.1", "::": "::1" }[address] ?? address;
  return {
    port,
    url: `http://${family === "IPv6" ? `[${reachable}]` : reachable}:${port}`,
    close: () => new Promise((resolve) => server.close(() => resolve())),
  };
}

export function cannotListen(host: string, port: number, cause: unknown): never {
  const { code = "", message } = cause as NodeJS.ErrnoException;
  const hint = "Choose another --port or --host. With --port 0, a free port is picked.";
  const why = CAUSES[code] ?? message;
  throw new Refusal("LISTEN_FAILED", `Cannot listen on ${host}, port ${port}: ${why}.`, { hint }, { cause });
}
