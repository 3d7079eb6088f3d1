import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run, stop } from "../run.mjs";
import { installSystemPackages, onPath } from "./system-packages.mjs";

// Where sandbox/microvm/image/find-kernel.ts looks first.
const UNPACKED = "/usr/local/lib/fixbond/kernel";
const KERNEL = "linux-image-cloud-amd64";

export function installMicrovm() {
  installSystemPackages([
    { name: "qemu-system-x86", zypper: "qemu-x86", apk: "qemu-system-x86_64", met: () => onPath("qemu-system-x86_64") },
    { name: "busybox", "apt-get": "busybox-static", met: () => onPath("busybox") },
    { name: "erofs-utils", met: () => onPath("mkfs.erofs") },
  ]);
  if (process.env.FIXBOND_MICROVM_KERNEL || existsSync(join(UNPACKED, "boot")) || !onPath("apt-get")) return;
  unpackKernel();
}

/** Installing the package would change what the host itself boots. */
function unpackKernel() {
  const sudo = process.getuid() === 0 ? [] : ["sudo"];
  let name = currentKernel();
  if (!name && run([...sudo, "apt-get", "update", "-qq"])) name = currentKernel();
  if (!name) return console.error(`apt has no ${KERNEL}, so the microVM will use a kernel in /boot.`);
  console.error(`Unpacking ${name} into ${UNPACKED}`);
  const cwd = mkdtempSync(join(tmpdir(), "fixbond-kernel-"));
  const draft = `${UNPACKED}.draft`;
  const done =
    run(["apt-get", "download", "-qq", "-o", "APT::Sandbox::User=root", name], { cwd }) &&
    run([...sudo, "install", "-d", draft]) &&
    run([...sudo, "dpkg-deb", "-x", join(cwd, readdirSync(cwd)[0]), draft]) &&
    run([...sudo, "mv", "-T", draft, UNPACKED]);
  rmSync(cwd, { recursive: true });
  if (!done) stop(`${name} could not be unpacked. docs/microvm.md says how to give the microVM a kernel by hand.`);
}

function currentKernel() {
  const { stdout } = spawnSync("apt-cache", ["depends", KERNEL], { encoding: "utf8" });
  return /\slinux-image-\d\S+/.exec(stdout ?? "")?.[0].trim();
}
