import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, test } from "vitest";
import { PYTHON, PYTHON_PATH } from "../../differential/python-verifier.js";
import { runHere } from "../../remote/run-here.js";
import { command, fixbond } from "../../support/command.js";
import { expectAccessible, expectMarkupAsText, fileOf, MARKUP, region, see } from "../browser.js";
import type { Scene } from "../scene.js";

// The pages' task has MARKUP in its bug report, so saying it gives nothing away.
const WORDS = ["--happened", MARKUP, "--why", "Voilà:\nAuthentic: FAIL", "--changed", "Nothing."];

/** They follow the reviewer's overturn of the job's PASS. */
export function errataTests(scene: Scene): void {
  const [errata, receipt] = ["errata.json", "overturned.json"].map((name) => () => join(inject("home"), name));
  const errataCommand = (token: string, ...args: string[]) =>
    runHere(["errata", ...args], { FIXBOND_SERVER: scene.service.url, FIXBOND_TOKEN: token });

  test("the operator adds one to the overturn's, and anyone exports both for either verifier", async () => {
    const { anonymous, operatorToken } = scene.service;
    const { terms } = await anonymous.getJob({ job: scene.job });
    await expect.poll(() => anonymous.listErrata(), { timeout: 60_000 }).toMatchObject({ items: [{}] });
    expect(await errataCommand(scene.client.token, "add", "--task", terms.task, ...WORDS)).toMatchObject({ status: 3 });
    expect(await errataCommand(operatorToken, "add", "--task", terms.task, ...WORDS)).toMatchObject({ status: 0 });
    expect((await errataCommand("", "list")).stdout).toMatch(/^Erratum \w+ \(OPERATOR_STATEMENT\)\n[^]+OVERTURNED/);
    await errataCommand("", "export", "--out", errata!());

    writeFileSync(receipt!(), await anonymous.getReceipt({ job: scene.job }));
    const args = [receipt!(), "--root", scene.root, "--errata", errata!()];
    const python = command(PYTHON, ["-m", "fixbond_verify", ...args], { env: PYTHON_PATH });
    for (const { status, stdout } of await Promise.all([fixbond(["verify", ...args]), python])) {
      expect(status).toBe(0);
      expect(stdout).toMatch(/^Authentic: PASS[^]+\nErrata: 2 about this receipt or its task, of 2 /);
      expect(stdout).toContain(`  happened     "The job's reviewer overturned its PASS."\n`);
    }
  });

  test("the trust page, the job's page and the verify page show them as text", async () => {
    const page = await scene.tab();
    const seeBoth = async (): Promise<void> => {
      await see(region(page, "Errata"), "The job's reviewer overturned its PASS.");
      await expectMarkupAsText(region(page, "Errata"));
      expect(await region(page, "Errata").textContent()).not.toContain("hidden character");
    };
    await page.goto("/trust");
    await seeBoth();
    await expectAccessible(page);
    await region(page, "Errata").getByRole("link", { name: /^Job / }).click();
    await see(page, "Timeline");
    await seeBoth();

    await page.goto("/verify");
    await page.getByLabel(/^Receipt/).setInputFiles(receipt!());
    // As the API pages them.
    const paged = await (await fetch(`${scene.service.url}/v1/errata`)).text();
    expect(paged).toMatch(/^[ -~]+$/);
    await page.getByLabel(/^Errata \(/).setInputFiles(fileOf("errata.json", paged));
    await seeBoth();
    const altered = readFileSync(errata!(), "utf8").replace("overturned its PASS", "confirmed its PASS");
    await page.getByLabel(/^Errata \(/).setInputFiles(fileOf("errata.json", altered));
    await see(page, "ERRATUM_INVALID");
    expect(await region(page, "Errata").count()).toBe(0);
  });
}
