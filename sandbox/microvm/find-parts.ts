import { realpathSync } from "node:fs";
import { type Bubblewrap, findBubblewrap, isAtLeast } from "../bubblewrap/find-bubblewrap.js";
import { findOnPath } from "../find-on-path.js";
import { HostError } from "../host-error.js";
import { runTool } from "../run-tool.js";
import { findKernel, type Kernel } from "./image/find-kernel.js";
import type { MicrovmSettings } from "./settings.js";

/** What the system's packages supply. */
export interface Parts {
  readonly qemu: { readonly path: string; readonly version: string };
  readonly bubblewrap: Bubblewrap;
  readonly kernel: Kernel;
  readonly busybox: string;
  readonly mkfs: string;
}

const INSTALL_QEMU = "Install QEMU 7.2 or newer: for example `sudo apt-get install qemu-system-x86`.";

/** Throws a HostError that names the first part that is missing. */
export async function findParts(settings: MicrovmSettings): Promise<Parts> {
  if (process.platform !== "linux" || process.arch !== "x64") {
    const message = `The microVM needs Linux on x86-64, and this is ${process.platform} on ${process.arch}.`;
    throw new HostError("PLATFORM_UNSUPPORTED", message, "Use another host, or another --sandbox.");
  }
  return {
    qemu: await findQemu(),
    kernel: findKernel(settings.kernel),
    bubblewrap: await findBubblewrap(),
    busybox: findTool("busybox", "busybox-static"),
    mkfs: findTool("mkfs.erofs", "erofs-utils"),
  };
}

async function findQemu(): Promise<Parts["qemu"]> {
  const path = findOnPath("qemu-system-x86_64");
  if (!path) throw new HostError("QEMU_MISSING", "QEMU (qemu-system-x86_64) is not on PATH.", INSTALL_QEMU);
  const { stdout, stderr } = await runTool(path, ["--version"], { env: {} });
  const version = /version (\d+\.\d+\.\d+)/.exec(stdout)?.[1];
  if (version && isAtLeast(version, "7.2")) return { path: realpathSync(path), version };
  const message = `${path} is not QEMU 7.2 or newer. It says: ${(stdout + stderr).trim()}`;
  throw new HostError("QEMU_UNSUITABLE", message, INSTALL_QEMU);
}

export function findTool(name: string, packageName: string): string {
  const path = findOnPath(name);
  if (path) return path;
  const message = `${name}, which the microVM's guest is made with, is not on PATH.`;
  throw new HostError("GUEST_TOOL_MISSING", message, `Install the package ${packageName}.`);
}
