// What a program starts with, on every back end.
import { ALLOWANCES } from "./allowances.js";
import { PINNED, type Program } from "./sandbox.js";

export const VARIABLES = {
  PATH: "/env/bin:/usr/bin:/bin",
  HOME: "/run/home",
  TZ: PINNED.timeZone,
  LANG: PINNED.locale,
  LC_ALL: PINNED.locale,
  PYTHONHASHSEED: String(PINNED.hashSeed),
  PYTHONDONTWRITEBYTECODE: "1",
  PYTHONNOUSERSITE: "1",
  PYTHONPATH: "/bridge",
  // Otherwise the threads and address space that a program takes grow with the host's number of cores.
  OMP_NUM_THREADS: "1",
  MALLOC_ARENA_MAX: "2",
};

export function variablesFor({ hashSeed = PINNED.hashSeed }: Pick<Program, "hashSeed">): typeof VARIABLES {
  return { ...VARIABLES, PYTHONHASHSEED: String(hashSeed) };
}

/** Whether a back end may start a program from an interpreter that is already running. */
export function isPreloadable({ preload, hashSeed = PINNED.hashSeed }: Program): boolean {
  return Boolean(preload) && hashSeed === PINNED.hashSeed;
}

export const RLIMITS = {
  // At 0 the kernel still pipes a core dump to the host's crash reporter. At 1 it does not.
  RLIMIT_CORE: 1,
  RLIMIT_NOFILE: ALLOWANCES.openFiles,
  RLIMIT_STACK: 8 * 2 ** 20,
  RLIMIT_MSGQUEUE: 0,
};

/** `id` is the number of the program's user and group. */
export function etcFiles(id: string): Record<`/etc/${"passwd" | "group" | "hosts" | "nsswitch.conf"}`, string> {
  return {
    "/etc/passwd": `sandbox:x:${id}:${id}::/run/home:/bin/sh\nnobody:x:65534:65534::/:/bin/false\n`,
    "/etc/group": `sandbox:x:${id}:\nnogroup:x:65534:\n`,
    "/etc/hosts": "127.0.0.1 localhost sandbox\n::1 localhost\n",
    "/etc/nsswitch.conf": "passwd: files\ngroup: files\nhosts: files\n",
  };
}
