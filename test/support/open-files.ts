import { existsSync, readdirSync, readlinkSync } from "node:fs";

/** This process's descriptors for files in a folder, deleted ones too, as paths that can be read. */
export function openFilesIn(folder: string): string[] {
  const descriptors = readdirSync("/proc/self/fd").map((name) => `/proc/self/fd/${name}`);
  return descriptors.filter((path) => existsSync(path) && readlinkSync(path).startsWith(`${folder}/`));
}
