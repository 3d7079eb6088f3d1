import { expect, test } from "vitest";
import { expectAccessible, press, see, signIn } from "../browser.js";
import type { Scene } from "../scene.js";

export function stateTests(scene: Scene): void {
  test("each page has a strict policy, and nothing else is served from its folder", async () => {
    const get = (path: string) => fetch(scene.service.url + path);
    for (const path of ["/", "/jobs/ab", "/tasks", "/review", "/journal", "/trust", "/verify"]) {
      const { status, headers } = await get(path);
      const policy = headers.get("content-security-policy");
      expect(status).toBe(200);
      expect(policy).toMatch(/^default-src 'none';.*frame-ancestors 'none'$/);
      expect(policy).toContain(path === "/verify" ? "connect-src 'none'" : "connect-src 'self'");
      expect(policy).not.toMatch(/unsafe|\*|http/);
    }
    for (const path of ["/assets/missing.js", "/assets/..%2Fverify.html"]) expect((await get(path)).status).toBe(404);
  });

  test("each page says that it is loading, that it failed, and that it is empty", async () => {
    const page = await scene.tab();
    const pages = [
      ["/jobs", "/v1/jobs", "No bounty is open now"],
      ["/trust", "/v1/trust", "None is known"],
      ["/journal", "/v1/journal/checkpoints", "no earlier checkpoint"],
      ["/tasks", "/v1/tasks", "You have no tasks yet", scene.client.token],
      ["/review", "/v1/holds", "Nothing is waiting", scene.reviewer.token],
    ] as const;
    for (const [path, request, empty, token] of pages) {
      let fail!: () => void;
      const failing = new Promise<void>((resolve) => (fail = resolve));
      await page.route(
        ({ pathname }) => pathname === request,
        (route) => failing.then(() => route.fulfill({ status: 500 })),
        { times: 1 },
      );
      await page.goto(path);
      if (token) await signIn(page, token);
      await see(page, /^Loading (?!the service)/);
      fail();
      await see(page.getByRole("alert"), "The server answered 500");
      await press(page, "Try again");
      await see(page, empty);
      expect(await page.getByRole("alert").count()).toBe(0);
    }
  });

  test("a wrong token and an unknown job are explained, and signing out forgets the token", async () => {
    const page = await scene.tab();
    await page.goto(`/jobs/${"ab".repeat(32)}`);
    await see(page, "JOB_NOT_FOUND");
    await page.getByLabel("API token").fill("fixbond_wrong");
    await press(page, "Sign in");
    await see(page.getByRole("region", { name: "Sign in" }).getByRole("alert"), /token/i);
    await expectAccessible(page);
    await signIn(page, ` ${scene.client.token} `);
    expect(await page.evaluate("[sessionStorage.length, localStorage.length, document.cookie]")).toEqual([1, 0, ""]);
    await press(page, "Sign out");
    await page.getByLabel("API token").waitFor();
    expect(await page.evaluate("sessionStorage.length")).toBe(0);
  });
}
