import { createHash, randomBytes, randomUUID } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { ALLOWANCES } from "../../sandbox/allowances.js";
import { packageRoot } from "../../sandbox/package-root.js";
import { ordinaryUser } from "../support/ordinary-user.js";
import { bundleDriver, driverInput } from "./bundle-driver.js";
import { openRunner, program, type Runner } from "./trial.js";

const home = mkdtempSync(join(tmpdir(), "fixbond-test-"));
const user = ordinaryUser();
afterAll(() => {
  rmSync(home, { recursive: true });
  user.remove();
});

const HOSTS: Record<string, () => Promise<Runner>> = {
  "with the host's cgroups": () => openRunner(home),
  "without cgroups": () => openRunner(home, { cgroups: false }),
  "for an ordinary user": async () => {
    const driver = bundleDriver(user);
    return async (trial) => {
      const { status, stdout, stderr } = await user.node([driver, "run", user.home], driverInput(trial));
      expect(status, stderr).toBe(0);
      return JSON.parse(stdout);
    };
  },
};

const EXITED = { kind: "exited", status: 0 };
const outlive = program("converse", "outlive");

describe.each(Object.keys(HOSTS))("%s", (host) => {
  let run: Runner;
  beforeAll(async () => void (run = await HOSTS[host]!()));

  async function look(...args: string[]) {
    const { ending, output, events } = await run({ judge: program("look", ...args) });
    expect(ending, output.judge).toEqual(EXITED);
    return JSON.parse(events[0]!);
  }

  describe("a program", () => {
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

    test("has no capabilities and cannot gain any", async () => {
      const none = { CapInh: 0, CapPrm: 0, CapEff: 0, CapBnd: 0, CapAmb: 0 };
      expect(await look("identity")).toEqual({ uid: 1000, host: "sandbox", ...none, NoNewPrivs: 1, Seccomp: 2 });
    });

    test("can write to its four scratch folders and to no other mount", async () => {
      expect((await look("writable_mounts")).sort()).toEqual(["/dev/shm", "/repo", "/run", "/tmp"]);
    });

    test("sees neither the host's files nor its Python packages", async () => {
      const paths = [home, user.home, join(packageRoot, "package.json"), "/etc/shadow", "/var", "/sys", "/fixbond"];
      expect(await look("exists", ...paths, "/usr/src", "/usr/bin/env")).toEqual(["/usr/bin/env"]);
      expect(await look("host_packages")).toEqual([]);
    });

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
  });

  describe("a subject", () => {
    test("shares a socket and /tmp with its judge, and no other folder", async () => {
      const subject = { ...program("converse", "share"), input: Buffer.from("hello") };
      expect((await run({ judge: program("converse", "collect"), subject })).events).toEqual(["hello", "['/tmp']"]);
    });

    test("cannot reach the judge's process, input or events", async () => {
      const secret = randomUUID();
      const judge = { ...outlive, input: Buffer.from(secret) };
      const { output } = await run({ judge, subject: { ...program("look", "reach"), input: Buffer.from("its own") } });
      const seen = JSON.parse(output.subject);
      expect(seen).toMatchObject({ pids: ["1", "2"], sockets: 2, descriptors: [0, 1, 2, 3, 4] });
      expect(seen.text).toContain("its own");
      expect(seen.text).not.toContain(secret);
    });

    test("that dies is no fault, and its judge sees the end of the socket", async () => {
      const outcome = await run({ judge: outlive, subject: program("converse", "crash") });
      expect(outcome).toMatchObject({ ending: EXITED, events: ["heard 'bye', then status 0"] });
    });
  });

  describe("the limits", () => {
    const consume = (memoryMb: number, ...args: string[]) =>
      run({ judge: outlive, subject: program("consume", ...args), memoryMb });

    test("report the peak memory of a program that stays within them", async () => {
      const { ending, peakMemoryMb } = await consume(256, "memory", "100");
      expect(ending).toEqual(EXITED);
      expect(peakMemoryMb).toBeGreaterThan(100);
      expect(peakMemoryMb).toBeLessThan(150);
    });

    test.each([
      ["one process", ["memory", "300", "wait"]],
      ["several small processes", ["memory_in_children", "6", "40"]],
      ["files", ["disk", "/tmp", "wait"]],
    ])("stop memory held in %s", async (_, args) => {
      expect((await consume(128, ...args)).ending).toEqual({ kind: "memory_limit" });
    });

    test("count memory that forked processes share only once", async () => {
      expect((await consume(128, "shared_memory", "6", "50")).ending).toEqual(EXITED);
    });

    test("stop the subject's forks and leave the judge its own", async () => {
      const { ending, output, events } = await consume(1024, "processes");
      expect({ ending, events }).toEqual({ ending: EXITED, events: ["heard '', then status 0"] });
      const [error, count] = output.subject.split(" ");
      expect(error).toBe("EAGAIN");
      // bubblewrap's own processes and the first Python count too.
      expect(ALLOWANCES.processes - Number(count)).toBeOneOf([2, 3]);
    });

    test.each([
      ["/tmp", ALLOWANCES.sharedDisk],
      ["/dev/shm", ALLOWANCES.privateDisk],
    ])("stop writes to %s by size and by number of files", async (folder, { megabytes, files }) => {
      expect((await consume(1024, "disk", folder)).output.subject).toBe(`ENOSPC ${megabytes}\n`);
      const [error, count] = (await consume(1024, "files", folder)).output.subject.split(" ");
      expect(error).toBe("ENOSPC");
      expect(Number(count)).toBeLessThan(files);
    });

    test("stop a run that takes too long", async () => {
      const subject = program("converse", "linger");
      expect((await run({ judge: outlive, subject, seconds: 0.5 })).ending).toEqual({ kind: "time_limit" });
    });
  });
});
