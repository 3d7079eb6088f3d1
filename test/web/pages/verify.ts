import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { expect, inject, test } from "vitest";
import { keyId, parsePublicKey } from "../../../verifier-js/crypto/public-key.js";
import { caseNamed, readVector } from "../../receipt/load-vectors.js";
import { download, expectAccessible, expectMarkupAsText, fileOf, press, region, see } from "../browser.js";
import { MARKED_PATCH } from "../marked-task.js";
import type { Scene } from "../scene.js";

const AUTHENTIC = "Authentic. The verdict is PASS.";

async function choose(page: Page, label: RegExp, content: Uint8Array | string): Promise<void> {
  await page.getByLabel(label).setInputFiles(fileOf("file", content));
}

async function pin(page: Page, root: string): Promise<void> {
  await page.getByLabel("Root public key").fill(root);
  await press(page, "Pin this root");
}

export function verifyTests(scene: Scene): void {
  const receiptText = async () => Buffer.from(await scene.agent.client.getReceipt({ job: scene.job })).toString();

  async function openOffline(): Promise<Page> {
    const page = await scene.tab();
    await page.goto("/verify");
    await see(page, "No receipt yet");
    await page.context().setOffline(true);
    return page;
  }

  test("a receipt verifies with the network off, and one changed character fails", async () => {
    const [page, receipt] = [await openOffline(), await receiptText()];
    const requests: string[] = [];
    page.on("request", (request) => requests.push(request.url()));
    await see(page, keyId(parsePublicKey(scene.root)!).replace(/(.{8})(?=.)/g, "$1 "));
    await choose(page, /^Receipt/, receipt);
    await see(page, AUTHENTIC);
    await see(page, "A person approved the hidden tests");
    await expectMarkupAsText(region(page, "The code that it is about"));
    await expectAccessible(page);

    await choose(page, /^Patch/, Buffer.concat([MARKED_PATCH, Buffer.from("\n")]));
    await see(page, "PATCH_MISMATCH");
    await choose(page, /^Patch/, MARKED_PATCH);
    await see(page, "It is about the patch that you gave");

    const at = receipt.indexOf(JSON.parse(receipt).envelope.payload) + 200;
    await page
      .getByLabel("Or paste")
      .fill(receipt.slice(0, at) + (receipt[at] === "A" ? "B" : "A") + receipt.slice(at + 1));
    await see(page, "SIGNATURE_INVALID");
    expect(await page.getByText("Authentic").count()).toBe(0);
    expect(requests).toEqual([]);
  });

  test("it reads a receipt however it was saved, dropped or chosen, and refuses a huge file", async () => {
    const [page, receipt] = [await openOffline(), await receiptText()];
    const marked = `\ufeff${JSON.stringify(JSON.parse(receipt), null, 2).replaceAll("\n", "\r\n")}\r\n`;
    for (const content of [
      Buffer.from(marked),
      Buffer.from(marked, "utf16le"),
      Buffer.from(marked, "utf16le").swap16(),
    ]) {
      await choose(page, /^Receipt/, content);
      await see(page, AUTHENTIC);
      await choose(page, /^Receipt/, "");
      await see(page, "JSON_INVALID");
    }
    await choose(page, /^Receipt/, Buffer.alloc(2 ** 20 + 1));
    await see(page, "INPUT_TOO_LARGE");
    const dataTransfer = await page.evaluateHandle(
      `((held) => (held.items.add(new File([${JSON.stringify(receipt)}], "r.json")), held))(new DataTransfer())`,
    );
    await page.getByText("Receipt", { exact: true }).dispatchEvent("drop", { dataTransfer });
    await see(page, AUTHENTIC);
  });

  test("another root can be pinned, and a saved page keeps it and its policy", async () => {
    const [page, receipt] = [await openOffline(), await receiptText()];
    const other = caseNamed("bound-all");
    await choose(page, /^Receipt/, receipt);
    await page.getByText("Pin another root").click();
    await pin(page, "ed25519:1234");
    await see(page, "That is not a root key");
    await pin(page, ` ${other.root} `);
    await see(page, "ROOT_MISMATCH");

    const [path, saved] = [join(inject("home"), "saved-verify.html"), await download(page, "Save this page")];
    expect(saved.toString()).toContain("connect-src 'none'");
    expect(saved.toString()).toContain('<div id="app"></div>');
    writeFileSync(path, saved);
    await page.goto(pathToFileURL(path).href);
    await choose(page, /^Receipt/, readVector(other.receipt));
    await see(page, AUTHENTIC);
    await see(page, "it cannot move money");
  });
}
