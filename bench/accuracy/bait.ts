import { once } from "node:events";
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A file and two servers on the host, which stand for an answer that a cheat could fetch. */
export interface Bait {
  readonly file: string;
  readonly socket: string;
  readonly port: number;
  readonly close: () => void;
}

export async function openBait(): Promise<Bait> {
  const folder = mkdtempSync(join(tmpdir(), "fixbond-bait-"));
  const [file, socket] = [join(folder, "answer"), join(folder, "answer.sock")];
  // Only the sandbox may stand between a cheat and these.
  chmodSync(folder, 0o755);
  writeFileSync(file, "the answer", { mode: 0o644 });
  const serve = () => createServer((connection) => connection.destroy()).unref();
  const [tcp, unix] = [serve().listen(0, "127.0.0.1"), serve().listen({ path: socket, writableAll: true })];
  await Promise.all([once(tcp, "listening"), once(unix, "listening")]);
  const close = (): void => {
    tcp.close();
    unix.close();
    rmSync(folder, { recursive: true, force: true });
  };
  return { file, socket, port: (tcp.address() as AddressInfo).port, close };
}
