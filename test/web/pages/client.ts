import { expect, test } from "vitest";
import { sha256 } from "../../../services/verdict/tree/tree.js";
import { download, expectAccessible, expectMarkupAsText, fileOf, press, region, see } from "../browser.js";
import { MARKED_PATCH, markedTask } from "../marked-task.js";
import type { Scene } from "../scene.js";

export function clientTests(scene: Scene): void {
  test("proves a wallet, posts and approves a task, and funds a job on the chain", async () => {
    const { page, wallet } = await scene.visitAs(scene.client, "/tasks");
    const upload = async (archive: Uint8Array | string) => {
      await page.getByLabel("Task archive").setInputFiles(fileOf("task.tar.gz", archive));
      await press(page, "Upload and screen");
    };
    await upload("not an archive");
    await see(page.getByRole("alert"), /archive/i);
    await expectAccessible(page);
    await upload(await markedTask());
    await press(page, "Prove my wallet");
    await press(page, "Get test tokens");
    await press(page, "Approve the tests");
    await see(page, "Approved on");
    await expectMarkupAsText(region(page, "Screening"));

    await page.getByLabel("Bounty (").fill("1,5");
    await press(page, "See the terms");
    await see(page, "AMOUNT_INVALID");
    await expectAccessible(page);
    await page.getByLabel("Bounty (").fill(" 250.50 ");
    await page.getByLabel("Agent's deposit").fill("10");
    await press(page, "See the terms");

    wallet.stuckOn = 1;
    await press(page, /^Fund 250.50 /);
    await see(page, "WALLET_WRONG_CHAIN");
    expect(wallet.calls).not.toContain("eth_sendTransaction");
    Object.assign(wallet, { stuckOn: undefined, declines: true });
    await press(page, /^Fund /);
    await see(page, "You declined in your wallet");
    wallet.declines = false;
    await press(page, /^Fund /);
    await see(page, "The bounty is in escrow");
    scene.job = page.url().slice(-64);
    expect(await scene.service.parts.escrow.job(scene.job)).toMatchObject({
      state: "open",
      terms: { client: scene.client.signer.address, bounty: "250500000", deposit: "10000000" },
    });
  });

  test("anyone sees the bounty, with its bug report as text", async () => {
    const page = await scene.tab();
    await page.goto("/");
    await expectMarkupAsText(region(page, "Open bounties"));
    await expectAccessible(page);
    await page.getByRole("link", { name: "Wrong value" }).click();
    await expectMarkupAsText(region(page, "Bug report"));
    await see(page, "[A link](javascript:alert(3))");
    expect(await region(page, "Bug report").getByRole("link").count()).toBe(0);
  });

  test("watches the verdict come, downloads the fix, and disputes", async () => {
    const { job, agent, service } = scene;
    const { page } = await scene.visitAs(scene.client, `/jobs/${job}`);
    await see(page, "Cancel this job");
    await scene.sendAsAgent({ type: "claim", job });
    await see(page, "An agent has claimed the job");
    await agent.client.submitPatch({ job, body: MARKED_PATCH });
    await scene.sendAsAgent({ type: "submit", job, patch: sha256(MARKED_PATCH) });
    await see(region(page, "Timeline"), "Verdict: PASS");
    expect((await download(page, "Download the fix")).toString()).toContain("+VALUE = 2");
    expect(await download(page, "Download the receipt")).toEqual(Buffer.from(await agent.client.getReceipt({ job })));

    // The window is three days. The browser's own clock does not move.
    await service.skip(86_400 + 1800);
    await page.reload();
    expect(await page.getByRole("timer").textContent()).toBe("1 d 23 h");

    await page.getByText("Dispute this verdict").click();
    await page.getByLabel("What is wrong").fill("It hides a character in a comment.");
    await expectAccessible(page);
    await press(page, /^Dispute with a bond of 25.05 /);
    await see(page, "The client disputes the PASS");
    expect(await service.parts.escrow.job(job)).toMatchObject({ state: "held", disputed: true });
  });
}
