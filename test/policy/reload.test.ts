import { expect, onTestFinished, test, vi } from "vitest";
import { decide } from "../../services/gate/policy/decide.js";
import { hashPolicy, type PolicyFiles } from "../../services/gate/policy/files/policy-files.js";
import { readPolicyFolder } from "../../services/gate/policy/files/read-policy-folder.js";
import { LIMITS } from "../../services/gate/policy/solver/with-solver.js";
import { type Reload, type WatchOptions, watchPolicy } from "../../services/gate/policy/watch-policy.js";
import { BARE, edited, request } from "./shipped.js";

const withWindow = (condition: string): PolicyFiles => ({
  ...BARE,
  "payout.send.yaml": edited("payout.send", ({ rules }) => (rules!.window_has_closed = condition)),
});
const [STRICTER, UNSOUND] = [withWindow("now >= jobDeadline + 60"), withWindow("true")];
const { action, facts } = request("payout.send");

async function watch(options: WatchOptions) {
  const watched = await watchPolicy({ intervalMilliseconds: 3_600_000, ...options });
  onTestFinished(() => watched.close());
  return watched;
}

test("a bad or unreadable policy is reported once and leaves the old one; a good one replaces it whole", async () => {
  let read = async (): Promise<PolicyFiles> => BARE;
  const reports: Reload[] = [];
  const watched = await watch({ read: () => read(), report: (reload) => void reports.push(reload) });
  const first = watched.current();

  read = async () => ({ ...UNSOUND, "job.expire.yaml": edited("job.expire", (data) => (data.rules = { off: false })) });
  await watched.reload();
  expect((await watched.reload()).kind).toBe("rejected");
  read = () => readPolicyFolder("no such folder");
  await watched.reload();
  expect(watched.current()).toBe(first);

  read = async () => STRICTER;
  await watched.reload();
  expect(reports).toMatchObject([
    {
      kind: "rejected",
      inForce: first.hash,
      diagnostics: [{ severity: "warning" }, { code: "POLICY_INVARIANT_BROKEN" }],
    },
    { kind: "rejected", diagnostics: [{ code: "FILE_UNREADABLE" }] },
    { kind: "loaded", previous: first.hash, policy: { hash: hashPolicy(STRICTER) } },
  ]);
  expect((await decide(watched.current(), action, facts)).allowed).toBe(false);
  expect((await decide(first, action, facts)).allowed).toBe(true);
});

test("polling skips files that are still changing, and loads nothing until it can be reported", async () => {
  const readings = [BARE, UNSOUND];
  const reports: [string, string][] = [];
  const watched = await watch({
    intervalMilliseconds: 5,
    read: async () => readings.shift() ?? STRICTER,
    report({ kind }) {
      if (reports.push([kind, watched.current().hash]) === 1) throw new Error("The journal is down.");
    },
  });
  await vi.waitUntil(() => watched.current().hash === hashPolicy(STRICTER), { timeout: 200_000 });
  expect(reports).toEqual([
    ["loaded", hashPolicy(BARE)],
    ["loaded", hashPolicy(BARE)],
  ]);
});

test("a policy whose proof did not finish is reported once, and tried again until it does", async () => {
  let [files, readings] = [BARE, 0];
  const reports: Reload[] = [];
  const read = async (): Promise<PolicyFiles> => (readings++, files);
  const watched = await watch({ intervalMilliseconds: 1, read, report: (reload) => void reports.push(reload) });
  // Running out of steps ends a proof as running out of time does, and on any host.
  const steps = vi.spyOn(LIMITS, "steps", "get").mockReturnValue(1);
  onTestFinished(() => steps.mockRestore());
  [files, readings] = [STRICTER, 0];
  await vi.waitUntil(() => readings > 5, { timeout: 200_000 });
  steps.mockRestore();
  await vi.waitUntil(() => watched.current().hash === hashPolicy(STRICTER), { timeout: 200_000 });
  expect(reports.map(({ kind }) => kind)).toEqual(["rejected", "loaded"]);
});

test("a bad first policy is refused", async () => {
  const started = watchPolicy({ read: async () => UNSOUND, report: () => undefined });
  await expect(started).rejects.toMatchObject({
    diagnostic: { code: "POLICY_UNSOUND" },
    diagnostics: [{ invariant: "window_has_closed" }],
  });
});
