import { expect, test } from "vitest";
import { createClient } from "../../../services/client/index.js";
import { expectAccessible, expectMarkupAsText, press, region, see } from "../browser.js";
import type { Scene } from "../scene.js";

const REASON = "It's a hidden character: don't pay.";

export function reviewTests(scene: Scene): void {
  test("sees all the evidence as text, signs a refund, and the money moves", async () => {
    const { job, reviewer, client, agent, service } = scene;
    const { page, wallet } = await scene.visitAs(reviewer, "/review");
    await see(page, "The client disputes the PASS");
    await expectAccessible(page);
    await page.getByRole("link", { name: "Wrong value" }).click();
    await see(region(page, "Why it is held"), "It hides a character in a comment.");
    for (const name of ["The patch", "Tests by runs", "Bug report"]) await expectMarkupAsText(region(page, name));
    await see(region(page, "The patch"), "U+202E");
    expect(await region(page, "The patch").textContent()).not.toContain("\u202e");
    const cells = await page.getByRole("row", { name: "test_value" }).getByRole("cell").allTextContents();
    expect(cells).toEqual([expect.stringMatching(/^✕{2,}$/), expect.stringMatching(/^✓{2,}$/), "✓✓"]);

    // By keyboard. The client gets its bounty and its bond back, and the agent's deposit is burnt.
    await page.getByRole("radio", { name: /^Pay/ }).focus();
    await page.keyboard.press("ArrowDown");
    await page
      .getByRole("radio", { checked: true, name: /^Refund.*Client gets 275.55 .*Agent gets 0 .*Burnt 10 / })
      .waitFor();
    await page.keyboard.press("Tab");
    await page.keyboard.insertText(REASON);
    await page.getByText("Sign in a terminal instead").click();
    await see(
      page,
      `fixbond review decide ${job} --outcome refund --reason 'It'\\''s a hidden character: don'\\''t pay.'`,
    );
    await expectAccessible(page);
    await press(page, "Sign to refund");
    await see(page, /The job is settled|Your decision is posted/);
    expect(wallet.calls.filter((call) => /sign|send/.test(call))).toEqual(["eth_signTypedData_v4"]);

    await expect
      .poll(() => agent.client.getJob({ job }), { timeout: 60_000 })
      .toMatchObject({ outcome: "refund", decision: { reasonText: REASON } });
    const { escrow } = service.parts;
    expect(BigInt((await escrow.balances(client.signer.address)).credit)).toBe(275_550_000n);
    expect(BigInt((await escrow.balances(agent.address)).credit)).toBe(0n);
  });

  test("the client then withdraws the refund", async () => {
    const { page } = await scene.visitAs(scene.client, `/jobs/${scene.job}`);
    await see(region(page, "Timeline"), "Settled: refund");
    await press(page, /^Withdraw 275.55 /);
    await page.getByRole("button", { name: /^Withdraw/ }).waitFor({ state: "detached" });
    expect(BigInt((await scene.service.parts.escrow.balances(scene.client.signer.address)).credit)).toBe(0n);
  });

  test("the client funds another job, and cancels it", async () => {
    const { url, parts } = scene.service;
    const api = createClient({ url, token: scene.client.token });
    const task = (await api.listTasks()).items[0]!.id;
    const { id } = await api.openJob({ body: { task, bounty: "5000000" } });
    const { page } = await scene.visitAs(scene.client, `/jobs/${id}`);
    await see(page, "With no deposit");
    await press(page, /^Fund 5 /);
    await page.getByText("Cancel this job").click();
    await press(page, "Cancel and take the bounty back");
    await see(page, /^Withdraw 5 /);
    expect(await parts.escrow.job(id)).toMatchObject({ state: "settled", outcome: "unwind" });
  });

  test("the client withdraws terms that it has not funded", async () => {
    const api = createClient({ url: scene.service.url, token: scene.client.token });
    const task = (await api.listTasks()).items[0]!.id;
    const { id } = await api.openJob({ body: { task, bounty: "5000000" } });
    const { page } = await scene.visitAs(scene.client, `/jobs/${id}`);
    await page.getByText("Do not fund this job").click();
    await press(page, "Withdraw these terms");
    await page.getByText("Do not fund this job").waitFor({ state: "detached" });
    expect((await api.getJob({ job: id })).state).toBe("lapsed");
  });

  test("the trust page counts the overturn, with its date", async () => {
    const page = await scene.tab();
    const trust = () => scene.service.operator.getTrust();
    await expect.poll(trust, { timeout: 60_000 }).toMatchObject({ totals: { overturns: 1 } });
    await page.goto("/trust");
    await see(region(page, "Wrong verdicts"), `Job ${scene.job.slice(0, 12)}`);
    expect(
      await region(page, /^Since/)
        .locator("dd")
        .allTextContents(),
    ).toEqual(["1", "0", "0", "1", "1", "1"]);
    await see(region(page, "The second check"), "100% 1 of 1");
    expect(await page.locator("svg.chart rect").count()).toBe(4);
    expect(await page.getByText(/^As of .* UTC$/).count()).toBe(4);
    await page.getByText("The same as a table").click();
    await expectAccessible(page);
  });
}
