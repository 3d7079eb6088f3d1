import { createHash, randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { packageRoot } from "../../../sandbox/package-root.js";
import { program, type Runner } from "../../sandbox/trial.js";
import { EXITED, outlive } from "./programs.js";

/** What a program sees and may do. `unseen` are more paths that it must not see. */
export function confinement(run: Runner, unseen: readonly string[], short = false): void {
  async function look(...args: string[]) {
    const { ending, output, events } = await run({ judge: program("look", ...args) });
    expect(ending, output.judge).toEqual(EXITED);
    return JSON.parse(events[0]!);
  }

  test("has no network but its own loopback", async () => {
    const name = randomUUID();
    const servers = [createServer().listen(0, "127.0.0.1"), createServer().listen(`\0${name}`.padEnd(108, "x"))];
    await Promise.all(servers.map((server) => once(server, "listening")));
    try {
      const { port } = servers[0]!.address() as AddressInfo;
      expect(await look("connections", String(port), name.padEnd(107, "x"))).toEqual({
        hostPort: "ECONNREFUSED",
        hostSocket: "ECONNREFUSED",
        routes: [],
        ownLoopback: "ok",
      });
    } finally {
      for (const server of servers) server.close();
    }
  });

  if (short) return;

  test("gets the hash seed that it asks for, although a fork could not", async () => {
    const args = ["-c", "import sys; print(sys.flags.hash_randomization, hash('seed'))"];
    const printed = async (hashSeed: number) =>
      (await run({ judge: { args, input: new Uint8Array(), preload: "random", hashSeed } })).output.judge;
    const [first, again, other] = [await printed(7), await printed(7), await printed(2 ** 32 - 1)];
    expect([first[0], again === first, other === first]).toEqual(["1", true, false]);
  });

  test("starts in empty folders with only pinned variables", async () => {
    expect(await look("start")).toEqual({
      variables: {
        PATH: "/env/bin:/usr/bin:/bin",
        PWD: "/repo",
        HOME: "/run/home",
        TZ: "UTC",
        LANG: "C.UTF-8",
        LC_ALL: "C.UTF-8",
        PYTHONHASHSEED: "0",
        PYTHONDONTWRITEBYTECODE: "1",
        PYTHONNOUSERSITE: "1",
        PYTHONPATH: "/bridge",
        OMP_NUM_THREADS: "1",
        MALLOC_ARENA_MAX: "2",
      },
      cwd: "/repo",
      python: "/env/bin/python",
      bridge: "/bridge/fixbond_bridge/__init__.py",
      compiled: true,
      folders: { "/repo": [], "/tmp": [], "/run": ["home"], "/dev/shm": [] },
      shell: "hello\n",
    });
  });

  test("is not root, has no capabilities and cannot gain any", async () => {
    const none = { CapInh: 0, CapPrm: 0, CapEff: 0, CapBnd: 0, CapAmb: 0 };
    expect(await look("identity")).toEqual({
      user: "sandbox",
      isRoot: false,
      host: "sandbox",
      ...none,
      NoNewPrivs: 1,
      Seccomp: 2,
    });
  });

  test("can write to its four scratch folders and to no other mount", async () => {
    expect((await look("writable_mounts")).sort()).toEqual(["/dev/shm", "/repo", "/run", "/tmp"]);
  });

  test("sees neither the host's files nor its Python packages", async () => {
    const paths = [...unseen, join(packageRoot, "package.json"), "/etc/shadow", "/var", "/sys/class/net"];
    expect(await look("exists", ...paths, "/usr/src", "/usr/bin/env")).toEqual(["/usr/bin/env"]);
    expect(await look("host_packages")).toEqual([]);
  });

  test("is refused namespaces and the riskier system calls", async () => {
    const { events, limitedBy } = await run({ judge: program("system_calls") });
    expect(JSON.parse(events[0]!)).toEqual({
      unshare: "EPERM",
      clone: "EPERM",
      clone3: "ENOSYS",
      io_uring_setup: "ENOSYS",
      ptrace: "EPERM",
      keyctl: "EPERM",
      bpf: "EPERM",
      "limits of process 1": "EPERM",
      "packet socket": "EAFNOSUPPORT",
      "unix socket": "ok",
      memfd_create: limitedBy === "rlimit" ? "ENOSYS" : "ok",
    });
    const SIGSYS = 31;
    expect((await run({ judge: program("system_calls", "x32") })).ending).toEqual({
      ...EXITED,
      status: 128 + SIGSYS,
    });
  });

  test("gets all of a large input", async () => {
    const input = randomBytes(1 << 20);
    const { events } = await run({ judge: { ...program("converse", "digest"), input } });
    expect(events).toEqual([createHash("sha256").update(input).digest("hex")]);
  });

  test("shares a socket and /tmp with its peer, and no other folder", async () => {
    const subject = { ...program("converse", "share"), input: Buffer.from("hello") };
    expect((await run({ judge: program("converse", "collect"), subject })).events).toEqual(["hello", "['/tmp']"]);
  });

  test("can hand its peer a socket", async () => {
    const { events } = await run({ judge: program("converse", "offer"), subject: program("converse", "accept") });
    expect(events).toEqual(["over the second socket"]);
  });

  test("that dies as a subject is no fault, and its judge sees the end of the socket", async () => {
    const outcome = await run({ judge: outlive, subject: program("converse", "crash") });
    expect(outcome).toMatchObject({ ending: EXITED, events: ["heard 'bye', then status 0"] });
  });
}
