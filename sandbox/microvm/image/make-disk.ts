import { HostError } from "../../host-error.js";
import { runTool } from "../../run-tool.js";

/** With these, equal folders give equal disks. */
export const REPRODUCIBLE = ["-T0", "-U00000000-0000-0000-0000-000000000001"];

export interface DiskRequest {
  readonly mkfs: string;
  readonly folder: string;
  readonly disk: string;
  readonly options?: readonly string[];
  readonly signal?: AbortSignal | undefined;
}

/** Packs a folder as EROFS, which cannot be written. Not compressed: an emulated guest pays dearly for unpacking. */
export async function makeDisk({ mkfs, folder, disk, options = [], signal }: DiskRequest): Promise<void> {
  const args = ["--quiet", "--all-root", "-x-1", ...options, disk, folder];
  const { status, stdout, stderr } = await runTool(mkfs, args, { env: {}, signal });
  if (status === 0) return;
  const message = `${mkfs} could not pack ${folder}: ${(stdout + stderr).trim().slice(-1000)}`;
  throw new HostError("GUEST_UNBUILDABLE", message, "Check for free space, and that erofs-utils is 1.5 or newer.");
}
