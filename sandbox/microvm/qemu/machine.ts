import type { Accelerator } from "../settings.js";

/** How this host runs guests. */
export interface Engine {
  readonly accelerator: Accelerator;
  /** The rate of the host's time-stamp counter, which an emulated guest reads as its own. */
  readonly tscKhz: number;
}

/** Everything that a snapshot must have in common with the machine that it is restored into. */
export interface Machine extends Engine {
  readonly memoryMb: number;
  /** The guest's folder. */
  readonly guest: string;
}

export type Purpose = "trial" | "snapshot" | "run";

/** QEMU's descriptors. It opens no file of the host's by name. The disks follow these. */
export const DESCRIPTORS = { channel: 3, monitor: 4, restore: 5, save: 6, kernel: 7, initramfs: 8 } as const;
export const FIRST_DISK = 9;

/** Emulating a string instruction byte by byte is slower than the loops that it replaces, and so is a fifth page level. */
const PROCESSORS = { kvm: "host", tcg: "max,la57=off,erms=off,fsrm=off" } as const;

/** The machine has a serial console, one virtio port and read-only disks. It has no network device. */
export function qemuArguments(machine: Machine, purpose: Purpose, disks: number, restoring: boolean): string[] {
  const { accelerator, memoryMb } = machine;
  // Saving a snapshot takes `cat`. No repo, test or patch is in that guest.
  const spawn = purpose === "snapshot" ? "allow" : "deny";
  return [
    ...["-nodefaults", "-no-user-config", "-no-reboot", "-display", "none", "-nic", "none"],
    ...["-sandbox", `on,obsolete=deny,elevateprivileges=deny,spawn=${spawn},resourcecontrol=deny`],
    ...["-machine", "microvm,acpi=on,rtc=on,pcie=off,usb=off,memory-backend=ram,dump-guest-core=off,mem-merge=off"],
    ...["-accel", accelerator === "tcg" ? "tcg,tb-size=256" : "kvm", "-cpu", PROCESSORS[accelerator], "-smp", "1"],
    ...["-m", `${memoryMb}M`, "-object", `memory-backend-ram,id=ram,size=${memoryMb}M,reserve=off`],
    ...["-kernel", "/kernel", "-initrd", "/initramfs", "-append", kernelLine(machine, purpose)],
    ...["-serial", "stdio", "-global", "virtio-mmio.force-legacy=false"],
    ...Array.from({ length: disks }, (_, index) => diskArguments(index)).flat(),
    ...["-chardev", `socket,id=channel,fd=${DESCRIPTORS.channel}`, "-device", "virtio-serial-device,max_ports=2"],
    ...["-device", "virtserialport,chardev=channel"],
    ...(purpose === "snapshot" ? ["-chardev", `socket,id=monitor,fd=${DESCRIPTORS.monitor}`] : []),
    ...(purpose === "snapshot" ? ["-mon", "chardev=monitor,mode=control"] : []),
    ...(restoring ? ["-incoming", `fd:${DESCRIPTORS.restore}`] : []),
  ];
}

function diskArguments(index: number): string[] {
  const file = `file.driver=file,file.filename=/dev/fdset/${index},file.locking=off`;
  return [
    ...["-add-fd", `fd=${FIRST_DISK + index},set=${index}`],
    ...["-blockdev", `node-name=disk${index},driver=raw,read-only=on,${file}`],
    ...["-device", `virtio-blk-device,drive=disk${index}`],
  ];
}

function kernelLine({ accelerator, tscKhz }: Machine, purpose: Purpose): string {
  return [
    "console=ttyS0 quiet loglevel=3 panic=-1 oops=panic reboot=t nowatchdog cryptomgr.notests",
    // A guest that is stalled by a busy host cannot measure its own clock. An emulator speculates on nothing for it.
    ...(accelerator === "tcg" ? [`tsc_early_khz=${tscKhz} tsc=reliable no_timer_check mitigations=off`] : []),
    ...(purpose === "trial" ? ["-- trial"] : []),
  ].join(" ");
}
