import { accessSync, constants, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { HostError } from "../../host-error.js";

/** Where `npm run setup` unpacks a kernel package, so that the host's own boot is left alone. */
const UNPACKED = "/usr/local/lib/fixbond/kernel";

export interface Kernel {
  readonly release: string;
  readonly image: string;
  readonly modules: string;
}

/** The newest readable kernel in the chosen folder. With none chosen, an unpacked one or else an installed one. */
export function findKernel(chosen: string | undefined): Kernel {
  const roots = chosen === undefined ? [UNPACKED, "/"] : [chosen];
  const kernel = roots.flatMap(kernelsIn).find(({ image }) => isReadable(image));
  if (kernel) return kernel;
  throw new HostError(
    "KERNEL_MISSING",
    `The microVM has no kernel: no readable boot/vmlinuz-* with its lib/modules is in ${roots.join(" or ")}.`,
    "Unpack a kernel package with `dpkg-deb -x`, and set FIXBOND_MICROVM_KERNEL to that folder. See docs/microvm.md.",
  );
}

function kernelsIn(root: string): Kernel[] {
  return ["lib/modules", "usr/lib/modules"]
    .map((folder) => join(root, folder))
    .filter(isReadable)
    .flatMap((folder) => readdirSync(folder).map((release) => ({ release, modules: join(folder, release) })))
    .filter(({ modules }) => existsSync(join(modules, "modules.order")))
    .sort((a, b) => b.release.localeCompare(a.release, "en", { numeric: true }))
    .flatMap((found) =>
      [join(root, `boot/vmlinuz-${found.release}`), join(found.modules, "vmlinuz")].map((image) => ({
        ...found,
        image,
      })),
    );
}

function isReadable(path: string): boolean {
  try {
    accessSync(path, constants.R_OK);
    return true;
  } catch {
    return false;
  }
}
