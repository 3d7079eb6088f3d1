import { spawn } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import type { Duplex, Readable } from "node:stream";
import type { Parts } from "../find-parts.js";
import { confinement, qemuIdentity } from "./confinement.js";
import { DESCRIPTORS, type Machine, type Purpose, qemuArguments } from "./machine.js";

export interface Launch {
  readonly machine: Machine;
  readonly purpose: Purpose;
  readonly disks: readonly string[];
  /** The snapshot to start from. */
  readonly restore?: string | undefined;
  /** Where a snapshot is to go. */
  readonly save?: string;
}

export interface Qemu {
  readonly channel: Duplex;
  readonly monitor: Duplex;
  readonly console: Readable;
  /** Resolves once QEMU has gone. `account` says how, in words that are safe to print. */
  readonly ended: Promise<{ readonly succeeded: boolean; readonly account: string }>;
  readonly kill: () => void;
}

/** Where QEMU saves a snapshot. Version 7.2 cannot write one to an inherited descriptor, so a shell passes it on. */
export const SAVED_STATE = "/tmp/state";
const SAVING = ["--tmpfs", "/tmp", "--", "/bin/sh", "-c", `"$@" && cat ${SAVED_STATE} >&${DESCRIPTORS.save}`, "sh"];
const KEPT_CHARACTERS = 2000;

/** Starts QEMU in a sandbox that ends when this process does, however that happens. */
export function startQemu({ qemu, bubblewrap }: Parts, { machine, purpose, disks, restore, save }: Launch): Qemu {
  const args = [
    ...confinement(qemu.path, machine.accelerator),
    ...(purpose === "snapshot" ? SAVING : ["--"]),
    ...[
      qemu.path,
      "-name",
      `fixbond-${process.pid}`,
      ...qemuArguments(machine, purpose, disks.length, restore !== undefined),
    ],
  ];
  const stdio: ("pipe" | "ignore" | number)[] = ["ignore", "pipe", "pipe", "pipe", "pipe"];
  try {
    stdio.push(restore === undefined ? "ignore" : openSync(restore, "r"));
    stdio.push(save === undefined ? "ignore" : openSync(save, "w"));
    for (const path of [join(machine.guest, "kernel"), join(machine.guest, "initramfs"), ...disks]) {
      stdio.push(openSync(path, "r"));
    }
    // In a session of its own, so that Ctrl-C reaches only fixbond, which then ends the run in order.
    const options = { cwd: "/", env: {}, stdio, detached: true, ...qemuIdentity(machine.accelerator) };
    const child = spawn(bubblewrap.path, args, options);
    let said = "";
    const keep = (text: string): void => void (said = (said + text).slice(-KEPT_CHARACTERS));
    for (const stream of [child.stdout, child.stderr]) stream?.setEncoding("latin1").on("data", keep);
    for (const stream of child.stdio) stream?.on("error", () => undefined);
    child.on("error", (error) => keep(error.message));
    const [channel, monitor] = [DESCRIPTORS.channel, DESCRIPTORS.monitor].map((at) =>
      (child.stdio[at] as Duplex).resume(),
    );
    return {
      channel: channel as Duplex,
      monitor: monitor as Duplex,
      console: child.stdout as Readable,
      ended: new Promise((resolve) => {
        child.on("close", (status, killedBy) =>
          resolve({ succeeded: status === 0, account: account(status, killedBy, said) }),
        );
      }),
      kill() {
        // The whole group, since a sandbox that has only just started does not yet die with its parent.
        const { pid, exitCode, signalCode } = child;
        if (pid !== undefined && exitCode === null && signalCode === null) process.kill(-pid, "SIGKILL");
      },
    };
  } finally {
    for (const source of stdio) if (typeof source === "number") closeSync(source);
  }
}

function account(status: number | null, killedBy: string | null, said: string): string {
  const how = status === null || status > 128 ? `was killed (${killedBy ?? status})` : `ended with status ${status}`;
  const words = said.replace(/[^\n -~]/g, "").trim();
  return `QEMU ${how}${words ? `: ${words}` : ""}`;
}
