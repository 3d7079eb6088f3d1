import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { delegateControllers } from "../../sandbox/bubblewrap/cgroups/find-cgroups.js";
import { ownCgroups } from "../../sandbox/bubblewrap/cgroups/own-cgroups.js";
import { endingOf } from "../../sandbox/bubblewrap/ending.js";
import { systemView } from "../../sandbox/bubblewrap/system-view.js";
import { namespaceHint } from "../../sandbox/bubblewrap/user-namespaces.js";
import { findInterpreter } from "../../sandbox/environment/find-interpreter.js";
import { findOnPath } from "../../sandbox/find-on-path.js";
import { packageRoot } from "../../sandbox/package-root.js";
import { ordinaryUser } from "../support/ordinary-user.js";

const scratch = mkdtempSync(join(tmpdir(), "fixbond-test-"));
const newFolder = () => mkdtempSync(join(scratch, "folder-"));
afterAll(() => rmSync(scratch, { recursive: true }));

describe("fixbond doctor", () => {
  function doctor(env: NodeJS.ProcessEnv, ...args: string[]) {
    const options = { env: { ...process.env, FIXBOND_HOME: newFolder(), ...env }, encoding: "utf8" } as const;
    return spawnSync(process.execPath, [join(packageRoot, "dist/cli.js"), "doctor", ...args], options);
  }

  test("finds this host ready for an ordinary user, by a real run", async () => {
    const user = ordinaryUser();
    const { status, stdout } = await user.fixbond(["doctor", "--json"]).finally(user.remove);
    expect(user.uid).not.toBe(0);
    expect(status, stdout).toBe(0);
    expect(JSON.parse(stdout).checks.at(-1)).toMatchObject({ name: "trial run", status: "ok" });
  });

  test("says how to install bubblewrap and git", () => {
    const PATH = newFolder();
    symlinkSync(findOnPath("flock")!, join(PATH, "flock"));
    const { status, stdout } = doctor({ PATH });
    expect(status).toBe(1);
    expect(stdout).toMatch(/^error +bubblewrap .*not on PATH.*\n +hint: Install the package bubblewrap/m);
    expect(stdout).toMatch(/^warning +git /m);
    expect(stdout).toMatch(/^error +trial run +Not checked/m);
  });

  test("reports a data folder that cannot be made, and goes on", () => {
    writeFileSync(join(scratch, "file"), "");
    const { ready, checks } = JSON.parse(doctor({ FIXBOND_HOME: join(scratch, "file/home") }, "--json").stdout);
    expect(ready).toBe(false);
    expect(checks).toContainEqual(expect.objectContaining({ name: "home", code: "HOME_UNUSABLE" }));
    expect(checks).toContainEqual(expect.objectContaining({ name: "bubblewrap", status: "ok" }));
  });

  test.each([
    ["user.max_user_namespaces", "0"],
    ["kernel.unprivileged_userns_clone", "0"],
    ["kernel.apparmor_restrict_unprivileged_userns", "1"],
  ])("names %s when it is %s", (setting, value) => {
    expect(namespaceHint("/usr/bin/bwrap", (name) => (name === setting ? value : undefined))).toContain(setting);
  });
});

test("a data folder that sandboxes could read is refused", async () => {
  const interpreter = await findInterpreter();
  expect(() => systemView(interpreter, interpreter.libraries[0]!)).toThrow(/every sandbox can read/);
});

test("a kill for the host's lack of memory is a fault, and not the candidate's memory limit", () => {
  const judge = { status: 137, started: true, stopped: false, overMemory: false, peakBytes: 1, output: "" };
  const ending = (killedBy: "host" | "limit") =>
    endingOf({ report: { judge }, memory: [{ peakBytes: 1, killedBy }], cutOff: undefined }).kind;
  expect([ending("host"), ending("limit")]).toEqual(["fault", "memory_limit"]);
});

describe("finding the process's own cgroups", () => {
  const mount = (root: string, point: string, type: string, options = "rw") =>
    `30 20 0:30 ${root} ${point} rw shared:9 - ${type} ${type} ${options}\n`;
  const v1 = mount("/", "/cg/memory", "cgroup", "rw,memory") + mount("/box", "/cg/pids", "cgroup", "rw,pids");
  const v2 = mount("/", "/cg", "cgroup2");

  test.each([
    ["4:memory:/a\n3:pids:/box/b\n0::/", v1 + v2, { version: 1, memory: "/cg/memory/a", pids: "/cg/pids/b" }],
    ["0::/user.slice/x.scope\n", v2, { version: 2, memory: "/cg/user.slice/x.scope", pids: "/cg/user.slice/x.scope" }],
    ["4:memory:/a\n3:pids:/elsewhere\n", v1, undefined],
    ["0::/../outside\n", v2, undefined],
    ["0::/\n", "", undefined],
  ])("%j", (membership, mountinfo, expected) => {
    expect(ownCgroups(membership, mountinfo)).toEqual(expected);
  });

  // Plain files stand in for the kernel's, so this shows what is written and not that a kernel accepts it.
  test.each([
    ["alone", `${process.pid}\n`, "cpu memory pids", "+memory +pids"],
    ["beside another process", `${process.pid}\n1\n`, "cpu memory pids", ""],
    ["without the memory controller", `${process.pid}\n`, "pids", ""],
  ])("version 2, %s", (_, procs, controllers, written) => {
    const folder = join(newFolder(), "scope");
    mkdirSync(folder);
    for (const [name, text] of Object.entries({ procs, controllers, subtree_control: "" })) {
      writeFileSync(join(folder, `cgroup.${name}`), text);
    }
    expect(delegateControllers(folder)).toBe(written !== "");
    expect(readFileSync(join(folder, "cgroup.subtree_control"), "utf8")).toBe(written);
  });
});
