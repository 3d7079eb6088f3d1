import { afterAll, beforeAll, expect, it, vi } from "vitest";
import { fixbond } from "../support/command.js";
import { startService, type TestService } from "../support/service.js";
import { expectAccessible, openBrowser, region, see, signIn } from "../web/browser.js";
import { weakTaskFolder } from "./tasks.js";

let service: TestService;
beforeAll(async () => {
  vi.stubEnv("FIXBOND_STRENGTH_SECONDS", "200");
  service = await startService();
});
afterAll(() => service.stop());

it("shows a task's owner the survivors, in the command and on the page, and shows them to nobody else", async () => {
  const [owner, agent] = [await service.party("client"), await service.party("agent")];
  const env = { FIXBOND_SERVER: service.url, FIXBOND_TOKEN: owner.token };
  const { stdout } = await fixbond(["task", "upload", weakTaskFolder()], { env });
  expect(stdout).toMatch(
    /Strength:? +the tests catch 7 of 11 wrong fixes[^]*\[WEAK_TESTS\][^]*\n\+ {4}if total == 100/,
  );

  const [{ id }] = (await owner.client.listTasks({})).items;
  await expect(agent.client.getTask({ task: id })).rejects.toThrow();
  expect(service.logs.join("")).not.toContain("total == 100");

  const approved = await fixbond(["task", "approve", id], { env });
  expect(approved.stdout).toContain("[WEAK_TESTS]");
  expect(approved.stdout).not.toContain("total == 100");

  const browser = await openBrowser(service.url);
  try {
    const page = await browser.tab();
    await page.goto(`/tasks/${id}`);
    await signIn(page, owner.token);
    await page.getByText("A wrong fix passes: only the bug report's examples").click();
    await see(region(page, "Screening"), "if total == 100 and people == 3:");
    await see(region(page, "Screening").locator("code"), /^split\(101, 3\)$/);
    await see(region(page, "Screening"), /^7 of 11$/);
    await expectAccessible(page);
  } finally {
    await browser.close();
  }
});
