// What needs no engine. test/isolation has the rest.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { suitability } from "../../sandbox/container/engine/connect-engine.js";
import { readContainerSettings } from "../../sandbox/container/settings.js";
import { childEnvironment } from "../../services/jobs/worker/child-environment.js";
import { examplePatch, fixbond } from "../support/command.js";
import { BILLSPLIT } from "../support/tasks.js";

const cwd = mkdtempSync(join(tmpdir(), "fixbond-test-"));
afterAll(() => rmSync(cwd, { recursive: true }));
const env = { FIXBOND_DOCKER_HOST: `unix://${cwd}/absent.sock`, FIXBOND_MICROVM_KERNEL: cwd };

test("with no engine, a check says so and judges nothing", async () => {
  const args = ["check", BILLSPLIT, examplePatch("right-rewritten"), "--sandbox", "container", "--out", "receipt.json"];
  const { status, stdout, stderr } = await fixbond(args, { cwd, env });
  expect([status, stdout, readdirSync(cwd)]).toEqual([4, "", []]);
  expect(stderr).toMatch(/No Docker engine answers at \S+absent.sock.*ENGINE_UNREACHABLE[^]*FIXBOND_DOCKER_HOST/);
});

test("the doctor reports each back end, and requires only the one that it is asked about", async () => {
  const examine = async (...args: string[]) => {
    const { status, stdout } = await fixbond(["doctor", "--json", ...args], { env });
    const checks: { name: string; status: string }[] = JSON.parse(stdout).checks;
    return { status, ...Object.fromEntries(checks.map((check) => [check.name, check.status])) };
  };
  const [plain, asked] = await Promise.all([examine(), examine("--sandbox", "container")]);
  expect(plain).toMatchObject({ status: 0, bubblewrap: "ok", container: "warning", microvm: "warning" });
  expect(asked).toMatchObject({ status: 1, container: "error", microvm: "warning", "trial run": "error" });
});

test("fixbond's own setting comes before Docker's, and both reach the service's workers", () => {
  const docker = { DOCKER_HOST: "unix:///theirs.sock" };
  const own = { ...docker, FIXBOND_DOCKER_HOST: " unix:///ours.sock\r", FIXBOND_CONTAINER_RUNTIME: "runsc" };
  expect(readContainerSettings(childEnvironment(own))).toEqual({ socket: "/ours.sock", runtime: "runsc" });
  expect(readContainerSettings(childEnvironment({ ...docker, FIXBOND_DOCKER_HOST: "" }))).toEqual({
    socket: "/theirs.sock",
  });
});

test.each(["tcp://127.0.0.1:2375", "ssh://me:hunter2@localhost", "unix://", "docker.sock"])(
  "%s is refused",
  (address) => {
    expect(() => readContainerSettings({ DOCKER_HOST: address })).toThrow(
      /^DOCKER_HOST does not name a Unix socket(?!.*hunter2)/,
    );
  },
);

const INFO = {
  ServerVersion: "28.1.0",
  MemoryLimit: true,
  PidsLimit: true,
  CgroupVersion: "2",
  DefaultRuntime: "crun",
  Runtimes: { crun: {} },
};

test("an engine's default runtime is named", () => {
  expect(suitability(INFO, { socket: "/s", runtime: undefined })).toEqual({
    version: "28.1.0",
    runtime: "crun",
    cgroupVersion: 2,
  });
});

test.each([
  [{ ServerVersion: "19.03.15" }, undefined, /not Docker 20.10 or newer, but 19.03.15/],
  [{ ServerVersion: undefined }, undefined, /not Docker 20.10 or newer\./],
  [{ MemoryLimit: false }, undefined, /cannot limit a container's memory/],
  [{ PidsLimit: false }, undefined, /cannot limit a container's processes/],
  [{}, "runsc", /no runtime named "runsc". It has crun/],
])("an engine with %j is refused for runtime %s", (change, runtime, message) => {
  expect(() => suitability({ ...INFO, ...change }, { socket: "/s", runtime })).toThrow(message);
});
