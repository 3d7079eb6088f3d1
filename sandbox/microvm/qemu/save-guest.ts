import { createInterface } from "node:readline";
import { HostError } from "../../host-error.js";
import { FrameReader } from "../frames.js";
import { type Qemu, SAVED_STATE } from "./start-qemu.js";

const PATIENCE_MS = 600_000;

/** Saves a guest once `isRipe` accepts what it says while it waits, and resolves to those words when QEMU has gone. */
export async function saveGuest(
  qemu: Qemu,
  isRipe: (greeting: string) => boolean,
  signal: AbortSignal | undefined,
): Promise<string> {
  const command = (execute: string, args = {}): void =>
    void qemu.monitor.write(`${JSON.stringify({ execute, arguments: args })}\n`);
  let greeting: string | undefined;
  const frames = new FrameReader((kind, payload) => {
    if (kind !== "ready" || greeting !== undefined || !isRipe(payload.toString())) return;
    greeting = payload.toString();
    command("qmp_capabilities");
    command("migrate-set-capabilities", { capabilities: [{ capability: "events", state: true }] });
    command("migrate-set-parameters", { "max-bandwidth": 2 ** 40, "downtime-limit": 60_000 });
    command("migrate", { uri: `exec:cat >${SAVED_STATE}` });
  });
  qemu.channel.on("data", (chunk: Buffer) => frames.push(chunk) || qemu.kill());
  let trouble = "";
  const fail = (why: string): void => {
    trouble ||= `${why}. `;
    qemu.kill();
  };
  let saved = false;
  const answers = createInterface({ input: qemu.monitor }).on("error", () => undefined);
  answers.on("line", (line) => {
    if (/"error"|"status": "failed"/.test(line)) fail(`It could not be saved: ${line}`);
    if (!line.includes('"status": "completed"')) return;
    saved = true;
    command("quit");
  });
  const timer = setTimeout(fail, PATIENCE_MS, `It took over ${PATIENCE_MS / 1000} s`);
  signal?.addEventListener("abort", qemu.kill);
  if (signal?.aborted) qemu.kill();
  const { succeeded, account } = await qemu.ended;
  clearTimeout(timer);
  signal?.removeEventListener("abort", qemu.kill);
  signal?.throwIfAborted();
  if (succeeded && saved && greeting !== undefined) return greeting;
  const hint = "Check for free memory and disk space. docs/microvm.md says what the kernel needs.";
  throw new HostError("GUEST_UNBOOTABLE", `The microVM's guest did not start. ${trouble}${account}`, hint);
}
