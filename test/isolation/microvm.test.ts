import { execSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdtempSync, readdirSync, readFileSync, readlinkSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { examineMicrovm } from "../../sandbox/microvm/examine-microvm.js";
import { candidateOf } from "../../services/verdict/judging/candidate.js";
import { judgeCandidate } from "../../services/verdict/judging/judge-candidate.js";
import { sealOf } from "../../services/verdict/screening/seal-store.js";
import { makePatch } from "../../services/verdict/task/authoring/make-patch.js";
import { bundleDriver, driverInput } from "../sandbox/bundle-driver.js";
import { program } from "../sandbox/trial.js";
import { fixbond } from "../support/command.js";
import { ordinaryUser } from "../support/ordinary-user.js";
import { openHost, taskOf, withFiles } from "../support/tasks.js";
import { SHORT } from "./suite/back-end.js";
import { conformance } from "./suite/conformance.js";
import { marked, procFile } from "./suite/processes.js";
import { EXITED, stubborn } from "./suite/programs.js";

/** QEMU and the two processes of its sandbox. */
const machinesOf = (pid: number): number[] => marked(`\0-name\0fixbond-${pid}\0`);
const ownQemu = (): number => machinesOf(process.pid).find((pid) => procFile(pid, "comm").startsWith("qemu"))!;
const ownMonitor = (): number =>
  machinesOf(process.pid).find((pid) => procFile(pid, "status").includes(`\nPPid:\t${process.pid}\n`))!;

const { home, run, sandbox } = conformance({
  name: "microvm",
  short: SHORT,
  kills: {
    QEMU: () => process.kill(ownQemu(), "SIGKILL"),
    "QEMU's sandbox": () => process.kill(ownMonitor(), "SIGKILL"),
  },
  traces: (pid) => machinesOf(pid).map(String),
});

const source = readFileSync(new URL("microvm/preloaded.py", import.meta.url), "utf8");
const preloaded = (preload: string, input: string) => ({ args: ["-c", source], preload, input: Buffer.from(input) });
const snapshots = (): number => readdirSync(join(home, "snapshots")).filter((name) => !name.includes(".")).length;

test("runs from one snapshot have their own kernel, chance, clock and files, and no network device", async () => {
  await run({ judge: program("converse", "digest") });
  const [before, chance] = [snapshots(), [] as unknown[]];
  for (const input of ["first", "second"]) {
    const started = Date.now() / 1000;
    const { ending, events, output } = await run({ judge: preloaded("random", input) });
    expect(ending, output.judge).toEqual(EXITED);
    const found = JSON.parse(events[0]!);
    expect(found).toMatchObject({ input, files: [], devices: ["lo"] });
    expect(found.clock).toBeGreaterThan(started);
    expect(sandbox().description.version).toContain(`Linux ${found.boot.split(" ")[2]}`);
    chance.push(...found.chance);
  }
  expect([new Set(chance).size, snapshots()]).toEqual([4, before + 1]);
});

if (!SHORT) {
  test("a program whose module does not load starts from the booted guest", async () => {
    const { ending, events } = await run({ judge: preloaded("no_such_module", "input") });
    expect([ending, JSON.parse(events[0]!).input]).toEqual([EXITED, "input"]);
  });

  test("a loaded program gets its own run's memory limit, not the snapshot's", async () => {
    const judge = { ...program("consume", "memory", "100"), preload: "json" };
    expect((await run({ judge, memoryMb: 256 })).ending).toEqual(EXITED);
    expect((await run({ judge, memoryMb: 64 })).ending).toEqual({ kind: "memory_limit" });
  });

  test("QEMU is unprivileged, filtered and without a network, and holds no file that it can write", async () => {
    const controller = new AbortController();
    const look = () => {
      const pid = ownQemu();
      const files = readdirSync(`/proc/${pid}/fd`).filter((fd) => statSync(`/proc/${pid}/fd/${fd}`).isFile());
      const accessOf = (fd: string) => parseInt(/flags:\s+(\d+)/.exec(procFile(pid, `fdinfo/${fd}`))![1]!, 8) & 3;
      const named = files.filter((fd) => readlinkSync(`/proc/${pid}/fd/${fd}`).startsWith("/"));
      const mounts = procFile(pid, "mounts").trim().split("\n");
      return {
        status: procFile(pid, "status"),
        sharesNetwork: readlinkSync(`/proc/${pid}/ns/net`) === readlinkSync("/proc/self/ns/net"),
        access: [...new Set(named.map(accessOf))],
        writable: mounts.filter((line) => / rw[, ]/.test(line) && !/ \/dev\/(null|urandom|kvm) /.test(line)),
      };
    };
    const trial = { ...stubborn(randomUUID()), signal: controller.signal, onEvent: () => controller.abort(look()) };
    await expect(run(trial)).rejects.toEqual({
      status: expect.stringMatching(/\nUid:\t[1-9].*\nCapEff:\t0+\n.*\nNoNewPrivs:\t1\nSeccomp:\t2\n/s),
      sharesNetwork: false,
      access: [0],
      writable: [],
    });
  });

  test("an ordinary user can build the guest and run in it", async () => {
    const user = ordinaryUser();
    onTestFinished(user.remove);
    const input = driverInput({ judge: program("converse", "leave", "7") });
    const { stdout, stderr } = await user.node([bundleDriver(user), "run", user.home, "microvm"], input);
    expect(JSON.parse(stdout || "{}").ending, stderr).toEqual({ kind: "exited", status: 7 });
  });

  test("`fixbond sandbox build` gives the same image in another data folder, and doctor then tries it", async () => {
    const other = mkdtempSync(join(tmpdir(), "fixbond-test-"));
    onTestFinished(() => rmSync(other, { recursive: true }));
    expect(await examineMicrovm(other)).toMatch(/untried until/);
    const { stdout } = await fixbond(["sandbox", "build", "microvm", "--json"], { env: { FIXBOND_HOME: other } });
    const built = JSON.parse(stdout);
    expect(built).toMatchObject({ image: sandbox().description.image });
    expect(built.accelerator).toBe(built.withoutKvm === null ? "kvm" : "tcg");
    const listed = execSync("sha256sum kernel initramfs system.erofs | sha256sum", { cwd: built.folder });
    expect(String(listed)).toBe(`${built.image}  -\n`);
    expect(await examineMicrovm(other)).toMatch(/^a trial ran isolated: QEMU .*KVM/);
  });

  describe("a task that bubblewrap screened, with a limit that the reference itself would break here", () => {
    const task = taskOf({
      repo: { "lib.py": "def double(number): return number\n" },
      fixed: { "lib.py": "def double(number): return 2 * number\n" },
      hidden: { "test_unseen.py": "from lib import double\ndef test_double(): assert double(21) == 42\n" },
      settings: { runs: 1 },
    });

    test.each([
      ["ALL_TESTS_PASSED", "def double(number): return number + number\n"],
      ["TIME_LIMIT", "import time\ndef double(number): time.sleep(3600)\n"],
    ])("gives %s", async (reason, code) => {
      const host = await openHost();
      const seal = { ...(await sealOf(task, host)), limits: { seconds: 0.1, memoryMb: 1024 } };
      const candidate = candidateOf(task, makePatch(task.repo, withFiles(task.repo, { "lib.py": code })));
      const { judgement } = await judgeCandidate(task, seal, candidate, { ...host, sandbox: sandbox() });
      expect(judgement.decision.reason).toBe(reason);
    });
  });
}
