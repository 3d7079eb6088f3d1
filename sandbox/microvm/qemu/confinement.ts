import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { unprivilegedId } from "../../bubblewrap/user-namespaces.js";
import type { Accelerator } from "../settings.js";
import { DESCRIPTORS } from "./machine.js";

export const KVM = "/dev/kvm";
const INSTALLED = ["bin", "lib", "lib64", "share/qemu", "share/seabios"];

/**
 * bubblewrap's options for QEMU: no network, no other process, and of the host only programs and libraries. There is no
 * /proc/self, through which a descriptor that is open for reading could be opened again for writing.
 */
export function confinement(qemu: string, accelerator: Accelerator): string[] {
  const prefixes = new Set(["/", "/usr", dirname(dirname(qemu))]);
  const shown = [...prefixes].flatMap((prefix) => INSTALLED.map((folder) => join(prefix, folder)));
  return [
    ...["--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent"],
    ...[...shown, "/etc/ld.so.cache", "/proc/sys/vm/overcommit_memory"].flatMap((path) => [
      "--ro-bind-try",
      path,
      path,
    ]),
    ...["/dev/null", "/dev/urandom", ...(accelerator === "kvm" ? [KVM] : [])].flatMap((path) => [
      "--dev-bind",
      path,
      path,
    ]),
    ...["--file", String(DESCRIPTORS.kernel), "/kernel", "--file", String(DESCRIPTORS.initramfs), "/initramfs"],
    ...["--dir", "/tmp", "--remount-ro", "/"],
  ];
}

/** Root's QEMU runs as nobody in particular, and for KVM in the group that owns the device, unless that is root's. */
export function qemuIdentity(accelerator: Accelerator): { uid?: number; gid?: number } {
  const id = unprivilegedId();
  if (id === undefined) return {};
  return { uid: id, gid: (accelerator === "kvm" && statSync(KVM, { throwIfNoEntry: false })?.gid) || id };
}
