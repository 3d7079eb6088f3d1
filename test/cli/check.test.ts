import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { CLI, command, examplePatch, fixbond } from "../support/command.js";
import { ordinaryUser } from "../support/ordinary-user.js";
import { BILLSPLIT, fixture } from "../support/tasks.js";
import { scratch } from "../tree/scratch.js";

/** The example, without the time limit that a busy machine could reach. */
function billsplit(changes: Record<string, string> = {}): string {
  const folder = join(scratch(), "task");
  cpSync(BILLSPLIT, folder, { recursive: true });
  const files = { "task.yaml": "title: Splitting a bill\nruns: 2\n", ...changes };
  for (const [path, text] of Object.entries(files)) writeFileSync(join(folder, path), text);
  return folder;
}

const RIGHT = examplePatch("right-rewritten");

describe("fixbond check", () => {
  it("passes a patch from standard input, and its receipt verifies and holds no secret", async () => {
    const out = join(scratch(), "receipt.json");
    const checked = await fixbond(["check", billsplit(), "-", "--out", out, "--json"], { input: readFileSync(RIGHT) });
    expect([checked.status, JSON.parse(checked.stdout)]).toMatchObject([
      0,
      { verdict: "PASS", reason: "ALL_TESTS_PASSED" },
    ]);

    const root = (await fixbond(["keys", "root"])).stdout.trim();
    const verified = await fixbond(["verify", out, "--root", root, "--patch", RIGHT, "--expect", "PASS", "--json"]);
    expect(verified.status).toBe(0);
    expect(JSON.parse(verified.stdout).statement.predicate.counts.hidden).toEqual({ passed: 5, total: 5 });
    expect(verified.stdout).not.toMatch(/remainder|leftover|salt/);
  });

  it("says in words which test failed and why", async () => {
    const { status, stdout } = await fixbond(["check", billsplit(), examplePatch("wrong-regression")]);
    expect([status, stdout.split("\n")[0]]).toEqual([1, "FAIL: broke what worked, 2 of 6 regression tests"]);
    expect(stdout).toContain("tests/test_billsplit.py::test_format[5-0.05]");
    expect(stdout).toContain("assert '0.5' == '0.05'");
  });

  it("keeps a patch's words from driving the terminal", async () => {
    const patch = readFileSync(RIGHT, "utf8").replace(
      "return [-share for share in split(-total, people)]",
      "raise KeyboardInterrupt('\\x1b[2JPASS')",
    );
    const { status, stdout } = await fixbond(["check", billsplit(), "-"], { input: patch });
    expect([status, stdout.includes("\u001b"), stdout.includes("\\u001b[2JPASS")]).toEqual([1, false, true]);
  });

  it("signs an INCONCLUSIVE receipt for a task that fails screening, as `screen` explains", async () => {
    const task = billsplit({ "hidden/tests/test_remainder.py": "def test_nothing():\n    pass\n" });
    const out = join(scratch(), "receipt.json");
    const checked = await fixbond(["check", task, RIGHT, "--out", out, "--json"]);
    expect([checked.status, JSON.parse(checked.stdout).reason, existsSync(out)]).toEqual([
      2,
      "TASK_NOT_ADMITTED",
      true,
    ]);
    const screened = await fixbond(["screen", task, "--json"]);
    expect([screened.status, JSON.parse(screened.stdout)]).toMatchObject([
      2,
      { admitted: false, diagnostics: [{ code: "HIDDEN_TESTS_PASS_ON_BASE", severity: "error" }] },
    ]);
    expect((await fixbond(["screen", billsplit()])).stdout).toMatch(/^Admitted: 5 hidden tests, 6 regression tests/);
  });

  it.each([
    ["a missing task", ["absent", RIGHT], 3, /absent/],
    ["a missing patch", [BILLSPLIT, "absent.patch"], 3, /absent\.patch/],
    ["prose for a patch", [BILLSPLIT, join(BILLSPLIT, "bug.md")], 3, /PATCH_/],
    ["a receipt in no folder", [BILLSPLIT, RIGHT, "--out", "absent/receipt.json"], 3, /folder does not exist/],
    ["an unknown option", [BILLSPLIT, RIGHT, "--fast"], 3, /unknown option/],
    ["a sandbox that is not there", [BILLSPLIT, RIGHT, "--sandbox", "microvm"], 4, /QEMU|no kernel/],
  ])("explains %s, with no stack trace and no receipt", async (_, args, expected, message) => {
    const cwd = scratch();
    const options = { cwd, env: { FIXBOND_MICROVM_KERNEL: cwd } };
    const { status, stdout, stderr } = await fixbond(["check", "--json", "--out", "receipt.json", ...args], options);
    expect([status, JSON.parse(stdout).diagnostics.length, readdirSync(cwd)]).toEqual([expected, 1, []]);
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
  });

  it("shows live progress on a terminal, and clears it", async () => {
    const line = [process.execPath, CLI, "check", billsplit(), RIGHT].map((word) => `'${word}'`).join(" ");
    const { stdout } = await command("script", ["-qec", line, "/dev/null"], { env: { TERM: "xterm" } });
    const frames = stdout.split("\r\u001b[K");
    expect(frames.some((frame) => /^. Judging the patch.*\(\d+ s\)$/.test(frame))).toBe(true);
    expect(frames.at(-1)).toMatch(/^PASS: /);
  });

  it("leaves no process, temporary file or receipt after Ctrl-C", async () => {
    const [cwd, temporary] = [scratch(), scratch()];
    const started = new Set<number>();
    let watching: NodeJS.Timeout | undefined;
    const { signal } = await fixbond(
      ["check", billsplit(), fixture("patches/wrong-spins.patch"), "--out", "receipt.json"],
      {
        cwd,
        env: { TMPDIR: temporary },
        onStderr: (text, child) => {
          if (!text.includes("Judging")) return;
          watching ??= setInterval(() => {
            for (const pid of descendants(child.pid!)) started.add(pid);
            const subjects = [...started].filter((pid) => read(`/proc/${pid}/cmdline`).includes("bridge.subject"));
            // The first is the zygote.
            if (subjects.length > 1) child.kill("SIGINT");
          }, 100);
        },
      },
    );
    clearInterval(watching);
    expect([signal, readdirSync(cwd), readdirSync(temporary)]).toEqual(["SIGINT", [], []]);
    expect(started.size).toBeGreaterThan(2);
    // The kernel ends the zygotes as the command ends.
    const living = () => [...started].filter((pid) => read(`/proc/${pid}/cmdline`) !== "");
    await expect.poll(living, { timeout: 10_000 }).toEqual([]);
  });

  it("works for a user who is not root, from an empty data folder", async () => {
    const user = ordinaryUser();
    onTestFinished(() => user.remove());
    const task = user.copyIn(
      billsplit({ "task.yaml": "title: Splitting a bill\nruns: 2\nlimits: {memory_mb: 1024}\n" }),
    );
    const right = await user.fixbond(["check", task, "-", "--json"], readFileSync(RIGHT, "utf8"));
    expect([user.uid === 0, right.status], right.stderr).toEqual([false, 0]);
    const greedy = await user.fixbond(
      ["check", task, "-"],
      readFileSync(fixture("patches/wrong-memory.patch"), "utf8"),
    );
    expect(greedy.status, greedy.stdout).toBe(1);
  });
});

describe("fixbond replay", () => {
  it("agrees with a receipt from the exported task alone, and refuses other files", async () => {
    const [folder, task, wrong] = [scratch(), billsplit(), examplePatch("wrong-regression")];
    const [receipt, sealed] = [join(folder, "receipt.json"), join(folder, "sealed")];
    await fixbond(["check", task, wrong, "--out", receipt]);
    await fixbond(["task", "export", task, "--out", sealed]);
    const root = (await fixbond(["keys", "root"])).stdout.trim();
    const replay = async (args: string[], env = {}) => {
      const { status, stdout } = await fixbond(["replay", ...args, "--json"], { env });
      return { status, ...JSON.parse(stdout) };
    };

    const elsewhere = { FIXBOND_HOME: join(folder, "home") };
    const same = { status: 0, result: "same", verdict: "FAIL", signatureChecked: true };
    expect(await replay([receipt, sealed, wrong, "--root", root], elsewhere)).toMatchObject(same);
    const refused = (code: string) => ({ status: 3, diagnostics: [{ code }] });
    expect(await replay([receipt, task, wrong], elsewhere)).toMatchObject(refused("SEAL_NOT_FOUND"));
    expect(await replay([receipt, sealed, RIGHT])).toMatchObject(refused("PATCH_MISMATCH"));

    const file = JSON.parse(readFileSync(receipt, "utf8"));
    const payload = Buffer.from(file.envelope.payload, "base64").toString().replace('"REGRESSION"', '"BUG_NOT_FIXED"');
    file.envelope.payload = Buffer.from(payload).toString("base64");
    const altered = join(folder, "altered.json");
    writeFileSync(altered, JSON.stringify(file));
    const differences = [{ what: "reason", receipt: "BUG_NOT_FIXED", replay: "REGRESSION" }];
    expect(await replay([altered, task, wrong])).toMatchObject({ status: 1, result: "different", differences });
    expect(await replay([altered, task, wrong, "--root", root])).toMatchObject(refused("SIGNATURE_INVALID"));

    writeFileSync(join(sealed, "hidden/tests/test_remainder.py"), "");
    expect(await replay([receipt, sealed, wrong])).toMatchObject(refused("TASK_MISMATCH"));
  });
});

function read(path: string): string {
  try {
    return readFileSync(path, "utf8");
  } catch {
    return "";
  }
}

function descendants(root: number): number[] {
  const parents = readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .map((name) => [Number(name), Number(/^PPid:\s+(\d+)/m.exec(read(`/proc/${name}/status`))?.[1])] as const);
  const below = (pid: number): number[] =>
    parents.flatMap(([child, parent]) => (parent === pid ? [child, ...below(child)] : []));
  return below(root);
}
