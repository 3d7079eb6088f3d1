import { readFileSync, writeFileSync } from "node:fs";
import { cpus, release } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { buildOnce } from "../../build-once.js";
import { cacheKey } from "../../environment/cache-key.js";
import { HostError } from "../../host-error.js";
import { FrameReader } from "../frames.js";
import type { MicrovmContext } from "../microvm-context.js";
import { type Machine, qemuArguments } from "./machine.js";
import { type Qemu, SAVED_STATE, startQemu } from "./start-qemu.js";

const BOOT_MS = 600_000;

/** A guest that has booted and has been sent nothing. */
export interface Snapshot {
  readonly state: string;
  /** The system's and Python's. A run adds its environment's. */
  readonly disks: readonly string[];
  /** What agent/pace.py took in it. */
  readonly paceNanoseconds: number;
}

export async function snapshotOf(machine: Machine, python: string, context: MicrovmContext): Promise<Snapshot> {
  const { home, parts, signal } = context;
  const system = join(machine.guest, "system.erofs");
  const disks = [system, python];
  const host = [parts.qemu, cpus()[0]?.model, release()];
  const folder = join(home, "snapshots", cacheKey(qemuArguments(machine, "run", 3), disks, host));
  const build = async (draft: string): Promise<void> => {
    context.onProgress?.("Booting the microVM, once for all runs");
    // The third disk only keeps the place of the environment's.
    const launch = { machine, purpose: "snapshot", disks: [...disks, system], state: join(draft, "state") } as const;
    writeFileSync(join(draft, "pace"), await bootAndSave(startQemu(parts, launch), signal));
  };
  await buildOnce(folder, build, signal);
  return { state: join(folder, "state"), disks, paceNanoseconds: Number(readFileSync(join(folder, "pace"), "utf8")) };
}

/** Resolves to what the guest said when it was ready. */
async function bootAndSave(qemu: Qemu, signal: AbortSignal | undefined): Promise<Buffer> {
  const command = (execute: string, args = {}): void =>
    void qemu.monitor.write(`${JSON.stringify({ execute, arguments: args })}\n`);
  let pace: Buffer | undefined;
  const frames = new FrameReader((kind, payload) => {
    if (kind !== "ready" || pace !== undefined) return;
    pace = payload;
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
  const answers = createInterface({ input: qemu.monitor }).on("error", () => undefined);
  answers.on("line", (line) => {
    if (/"status": "completed"/.test(line)) command("quit");
    else if (/"error"|"status": "failed"/.test(line)) fail(`It could not be saved: ${line}`);
  });
  const timer = setTimeout(fail, BOOT_MS, `It took over ${BOOT_MS / 1000} s`);
  signal?.addEventListener("abort", qemu.kill);
  if (signal?.aborted) qemu.kill();
  const { succeeded, account } = await qemu.ended;
  clearTimeout(timer);
  signal?.removeEventListener("abort", qemu.kill);
  signal?.throwIfAborted();
  if (succeeded && pace !== undefined) return pace;
  const hint = "Check for free memory and disk space. docs/microvm.md says what the kernel needs.";
  throw new HostError("GUEST_UNBOOTABLE", `The microVM's guest did not start. ${trouble}${account}`, hint);
}
