import { readdirSync } from "node:fs";
import { afterAll, beforeAll, describe, expect } from "vitest";
import { findCgroups } from "../../sandbox/bubblewrap/cgroups/find-cgroups.js";
import { bundleDriver, driverInput } from "../sandbox/bundle-driver.js";
import { openRunner, type Runner } from "../sandbox/trial.js";
import { ordinaryUser } from "../support/ordinary-user.js";
import { confinement } from "./suite/confinement.js";
import { conformance } from "./suite/conformance.js";
import { forking } from "./suite/forked.js";
import { limits } from "./suite/limits.js";
import { killAbove } from "./suite/processes.js";
import { unseenBySubject } from "./suite/secrecy.js";

const { home } = conformance({
  name: "bubblewrap",
  // Above a program's Python are its sandbox's process 1, the monitor, the supervisor and the outer sandbox.
  kills: {
    "the supervisor": (marker) => killAbove(`${marker}-judge`, 3),
    "the judge": (marker) => killAbove(`${marker}-judge`, 0),
    "the judge's monitor": (marker) => killAbove(`${marker}-judge`, 2),
    "the outer sandbox": (marker) => killAbove(`${marker}-judge`, 4),
    "the subject's monitor": (marker) => killAbove(`${marker}-subject`, 2),
  },
  async traces(pid) {
    const parents = await findCgroups();
    const names = parents ? [parents.memory, parents.pids].flatMap((folder) => readdirSync(folder)) : [];
    return names.filter((name) => new RegExp(`^fixbond-\\d+-${pid}-`).test(name));
  },
});

const user = ordinaryUser();
afterAll(user.remove);

const OTHER_HOSTS: Record<string, () => Promise<Runner>> = {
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

describe.each([
  ["without cgroups", false],
  ["for an ordinary user", false],
  ["for an ordinary user", true],
])("%s, forked: %s", (host, forked) => {
  let runner: Runner;
  beforeAll(async () => void (runner = await OTHER_HOSTS[host]!()));
  const plain: Runner = (trial) => runner(trial);
  const run = forked ? forking(plain) : plain;

  describe("a program", () => confinement(run, [home, user.home, "/sys", "/fixbond"]));
  describe("hidden tests", () => unseenBySubject(run, forked));
  describe("the limits", () => limits(run, false, forked));
});
