import { realpathSync } from "node:fs";
import { findOnPath } from "../find-on-path.js";
import { HostError } from "../host-error.js";
import { runTool } from "../run-tool.js";
import { ARCHITECTURES, type Architecture } from "./system-calls.js";

const INSTALL = "Install the package bubblewrap, 0.6 or newer: for example `sudo apt-get install bubblewrap`.";

export interface Bubblewrap {
  readonly path: string;
  readonly version: string;
  readonly architecture: Architecture;
  /** Whether it has --disable-userns. The seccomp filter refuses user namespaces either way. */
  readonly disablesUserNamespaces: boolean;
}

export async function findBubblewrap(): Promise<Bubblewrap> {
  if (process.platform !== "linux" || !(process.arch in ARCHITECTURES)) {
    const message = `The sandbox needs Linux on x86-64 or AArch64, and this is ${process.platform} on ${process.arch}.`;
    throw new HostError("PLATFORM_UNSUPPORTED", message, "Run fixbond in a Linux virtual machine.");
  }
  const path = findOnPath("bwrap");
  if (!path) throw new HostError("BUBBLEWRAP_MISSING", "bubblewrap (bwrap) is not on PATH.", INSTALL);
  const { stdout, stderr } = await runTool(path, ["--version"]);
  const version = /\d+\.\d+(\.\d+)?/.exec(stdout)?.[0];
  if (!version || !isAtLeast(version, "0.6")) {
    const message = `${path} is not bubblewrap 0.6 or newer. It says: ${(stdout + stderr).trim()}`;
    throw new HostError("BUBBLEWRAP_UNSUITABLE", message, INSTALL);
  }
  const architecture = process.arch as Architecture;
  return { path: realpathSync(path), version, architecture, disablesUserNamespaces: isAtLeast(version, "0.8") };
}

export function isAtLeast(version: string, least: string): boolean {
  return version.localeCompare(least, "en", { numeric: true }) >= 0;
}
