import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { createClient } from "../../../services/client/index.js";
import { see } from "../browser.js";
import type { Scene } from "../scene.js";

/** It ends in a page's name, which must not be taken for one. */
const PREFIX = "/teams/jobs";

export function prefixTests(scene: Scene): void {
  test("the pages and the client work behind a proxy that puts the service under a path", async () => {
    const strayed: string[] = [];
    const proxy = createServer((asked, answer) => {
      const { url = "", method, headers } = asked;
      if (!url.startsWith(`${PREFIX}/`)) return void (strayed.push(url), answer.writeHead(404).end());
      const passed = request(scene.service.url + url.slice(PREFIX.length), { method, headers }, (response) =>
        response.pipe(answer.writeHead(response.statusCode!, response.headers)),
      );
      answer.on("close", () => passed.destroy());
      asked.pipe(passed.on("error", () => answer.destroy()));
    }).listen(0, "127.0.0.1");
    onTestFinished(() => proxy.close().closeAllConnections());
    await once(proxy, "listening");
    const url = `http://127.0.0.1:${(proxy.address() as AddressInfo).port}${PREFIX}`;
    expect((await createClient({ url }).getJob({ job: scene.job })).id).toBe(scene.job);

    const page = await scene.tab(url);
    await page.goto(`${url}/`);
    await page.waitForURL(`${url}/jobs`);
    await page.goto(`${url}/jobs/${scene.job}`);
    await see(page, "A patch runs in any sandbox");
    expect(await page.locator("[aria-current=page]").textContent()).toBe("Jobs");
    await page.getByRole("link", { name: "Verify a receipt" }).click();
    await see(page, "No receipt yet");
    await page.getByRole("link", { name: "Trust", exact: true }).click();
    await page.waitForURL(`${url}/trust`);
    await see(page, "A broken sandbox");
    await page.goto("about:blank");
    expect(strayed).toEqual([]);
  });
}
