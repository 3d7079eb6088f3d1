import { expect, it } from "vitest";
import { readSettings } from "../../services/cli/serve/settings.js";
import { childEnvironment } from "../../services/jobs/worker/child-environment.js";
import { strengthBudget } from "../../services/verdict/strength/budget.js";
import { fixbond } from "../support/command.js";
import { weakTaskFolder } from "./tasks.js";

it("measures strength once it is wanted, shows survivors that get PASS, and does not repeat the work", async () => {
  const folder = weakTaskFolder();
  expect((await fixbond(["screen", folder])).stdout).toContain("The tests were not tried on wrong fixes.");

  const measured = await fixbond(["screen", folder, "--json", "--strength-seconds", "200"]);
  const { admitted, strength, survivors, diagnostics, digest } = JSON.parse(measured.stdout);
  expect({ admitted, strength }).toEqual({
    admitted: true,
    strength: { tried: 11, caught: 7, undecided: 0, seconds: 200 },
  });
  expect(diagnostics).toMatchObject([
    { code: "WEAK_TESTS", severity: "warning", message: expect.stringMatching(/^4 of 11/) },
  ]);
  expect(survivors[0].patch).toContain("+    if total == 100 and people == 3:\n+        return [34, 33, 33]\n");
  expect(survivors).toContainEqual({
    change: "`abs(total)` becomes `total` at billsplit/money.py:20",
    evidence: expect.stringContaining("`split(-100, 3)` gives [-34, -33, -33] on the reference"),
    patch: expect.stringContaining("+    share, extra = divmod(total, people)\n"),
  });
  // It is as right as the reference, so it has no evidence and is not counted.
  expect(survivors).toContainEqual({ change: expect.stringContaining("`total <= 0`"), patch: expect.any(String) });

  const env = { FIXBOND_STRENGTH_SECONDS: "500" };
  const shown = await fixbond(["screen", folder], { env });
  expect(shown.stdout).toContain("The tests catch 7 of 11 wrong fixes.");
  expect(shown.stdout).toContain(survivors[0].patch);
  const checked = await fixbond(["check", folder, "-"], { env, input: survivors[0].patch });
  expect(checked.stdout).toMatch(/^PASS[^]*\[WEAK_TESTS\]/);
  expect(shown.stderr + checked.stderr).not.toContain("Screening");
  expect(JSON.parse((await fixbond(["screen", folder, "--json"])).stdout).digest).toBe(digest);
});

it("takes the budget from the command, then from the environment, which the service's worker inherits", () => {
  const env = childEnvironment({ FIXBOND_STRENGTH_SECONDS: " 7\r" });
  expect([strengthBudget({ strengthSeconds: 0 }, env), strengthBudget({}, env), strengthBudget({}, {})]).toEqual([
    0, 7, 60,
  ]);
});

it.each(["-1", "1.5", "1e3", "soon", "86401"])("refuses a budget of %s before the service starts", (given) => {
  expect(() => readSettings({}, { FIXBOND_STRENGTH_SECONDS: given })).toThrow(
    /^FIXBOND_STRENGTH_SECONDS is not a whole/,
  );
});
