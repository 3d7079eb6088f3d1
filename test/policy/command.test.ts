import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { hashPolicy } from "../../services/gate/policy/files/policy-files.js";
import { fixbond } from "../support/command.js";
import { BARE, edited, request, SHIPPED } from "./shipped.js";

const cwd = mkdtempSync(join(tmpdir(), "fixbond-policy-"));
afterAll(() => rmSync(cwd, { recursive: true }));

function folder(name: string, files: Readonly<Record<string, string>>): string {
  mkdirSync(join(cwd, name));
  for (const [file, text] of Object.entries(files)) writeFileSync(join(cwd, name, file), text);
  return name;
}

const BY_BARE = ["--policy", folder("bare", BARE)];
const policy = (args: string[], input?: string) => fixbond(["policy", ...args], { cwd, input });
const payout = (facts = {}): string => JSON.stringify(request("payout.send", facts), null, "\t");

test("check proves the shipped policy, and the process ends by itself", async () => {
  const { status, stdout } = await policy(["check", "--json"]);
  expect([status, JSON.parse(stdout)]).toEqual([0, { sound: true, policy: hashPolicy(SHIPPED), diagnostics: [] }]);
});

test("check exits 1 with a counterexample for a weakened rule, and 3 for a missing folder", async () => {
  const weak = edited("payout.send", ({ rules }) => (rules!.judged_and_not_held = 'jobState in ["judged", "held"]'));
  const { status, stdout } = await policy(["check", folder("weak", { ...BARE, "payout.send.yaml": weak })]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/^error: payout.send.yaml:\d+:1: .* when jobState = "held"\. \[POLICY_INVARIANT_BROKEN\]/);
  expect(await policy(["check", "absent"])).toMatchObject({
    status: 3,
    stderr: expect.stringContaining("FILE_UNREADABLE"),
  });
});

test("test runs the examples", async () => {
  const text = SHIPPED["task.create.yaml"]!;
  expect((await policy(["test", folder("good", { "a.yaml": text })])).status).toBe(0);
  const { status, stdout } = await policy([
    "test",
    folder("bad", { "a.yaml": text.replace("< 10000", "<= 10000") }),
    "--json",
  ]);
  expect([status, JSON.parse(stdout)]).toMatchObject([
    1,
    { passed: false, diagnostics: [{ code: "POLICY_EXAMPLE_FAILED" }] },
  ]);
});

test("run explains a denial", async () => {
  const { status, stdout } = await policy(["run", "-", ...BY_BARE], payout({ now: 1999 }));
  expect(status).toBe(1);
  expect(stdout).toContain("window_has_closed: now >= jobDeadline\n    now = 1999\n    jobDeadline = 2000\n");
});

test("a certificate verifies until its snapshot changes", async () => {
  expect((await policy(["certify", "-", "--out", "cert.json", ...BY_BARE], payout())).status).toBe(0);
  expect((await policy(["verify", "cert.json", "-", ...BY_BARE], payout())).status).toBe(0);
  const { status, stdout } = await policy(["verify", "cert.json", "-", "--json", ...BY_BARE], payout({ now: "2000" }));
  const line =
    payout()
      .split("\n")
      .findIndex((text) => text.includes('"now"')) + 1;
  const diagnostics = [{ path: "cert.json" }, { code: "FIELD_INVALID", path: "standard input", line, column: 10 }];
  expect([status, JSON.parse(stdout)]).toMatchObject([
    1,
    { valid: false, code: "CERTIFICATE_SNAPSHOT_CHANGED", diagnostics },
  ]);
});
