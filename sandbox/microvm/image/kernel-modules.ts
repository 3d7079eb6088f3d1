import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { promisify } from "node:util";
import { HostError } from "../../host-error.js";
import { findTool } from "../find-parts.js";
import type { Kernel } from "./find-kernel.js";

/** No network driver is among them, and the guest has no other module to load. */
const NEEDED = ["virtio_mmio", "virtio_blk", "virtio_console", "erofs", "overlay"];
const PACKERS = { ".xz": ["xz", "xz-utils"], ".zst": ["zstd", "zstd"], ".gz": ["gzip", "gzip"] } as const;

/** The modules that the guest loads, by name, each after those that it depends on. */
export async function kernelModules(kernel: Kernel): Promise<Map<string, Buffer>> {
  const [builtIn, loadable] = [listed(kernel, "modules.builtin"), listed(kernel, "modules.order")];
  const modules = new Map<string, Buffer>();
  const add = async (name: string): Promise<void> => {
    if (builtIn.has(name) || modules.has(name)) return;
    const content = await readModule(loadable.get(name));
    if (!content) {
      const message = `The kernel ${kernel.release} has no module ${name}.`;
      throw new HostError("KERNEL_UNSUITABLE", message, "Use another, such as Debian's linux-image-cloud-amd64.");
    }
    // An unpacked package has no modules.dep, but each module names what it needs.
    const needs = /\0depends=([\w,-]*)\0/.exec(content.toString("latin1"))?.[1] ?? "";
    for (const need of needs.split(",").filter(Boolean)) await add(nameOf(need));
    modules.set(name, content);
  };
  for (const name of NEEDED) await add(name);
  return modules;
}

function listed({ modules }: Kernel, list: string): Map<string, string> {
  const paths = existsSync(join(modules, list)) ? readFileSync(join(modules, list), "utf8").split("\n") : [];
  return new Map(paths.map((path) => [nameOf(path), join(modules, path)]));
}

function nameOf(path: string): string {
  return basename(path, ".ko").replaceAll("-", "_");
}

async function readModule(path: string | undefined): Promise<Buffer | undefined> {
  if (path === undefined) return undefined;
  if (existsSync(path)) return readFileSync(path);
  const packed = Object.entries(PACKERS).find(([ending]) => existsSync(path + ending));
  if (!packed) return undefined;
  const [ending, [tool, packageName]] = packed;
  const options = { encoding: "buffer", maxBuffer: Infinity } as const;
  return (await promisify(execFile)(findTool(tool, packageName), ["-dc", path + ending], options)).stdout;
}
