import { readFileSync } from "node:fs";
import axe from "axe-core";
import { chromium, type Locator, type Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { findOnPath } from "../../sandbox/find-on-path.js";

/** One window for all tests, since each new one takes Chromium seconds. */
export async function openBrowser(baseURL: string) {
  const executablePath = findOnPath("chromium") ?? findOnPath("chromium-browser");
  if (!executablePath) throw new Error("These tests need Chromium. Run `npm run setup -- --browser`.");
  const browser = await chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
  const context = await browser.newContext({ baseURL, reducedMotion: "reduce" });
  context.setDefaultTimeout(120_000);
  const faults: string[] = [];
  let origins = [baseURL];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("request", (request) => {
    if (/^http/.test(request.url()) && !origins.some((url) => request.url().startsWith(`${url}/`)))
      faults.push(request.url());
  });
  await context.exposeFunction("reportViolation", (what: string) => faults.push(what));
  await context.addInitScript(
    "addEventListener('securitypolicyviolation', (event) => reportViolation(`${event.violatedDirective} ${event.sample}`))",
  );
  const page = await context.newPage();

  /** The tab, as a new visitor has it. The test fails if a page throws, breaks its policy, or turns to another host. */
  async function tab(...proxies: string[]): Promise<Page> {
    origins = [baseURL, ...proxies];
    await Promise.all([context.setOffline(false), page.unrouteAll()]);
    await page.goto("/healthz");
    await page.evaluate("sessionStorage.clear(), localStorage.clear()");
    onTestFinished(() => expect(faults.splice(0)).toEqual([]));
    return page;
  }
  return { page, tab, close: () => browser.close() };
}

export const see = (page: Page | Locator, text: string | RegExp) =>
  page.getByText(text).filter({ visible: true }).first().waitFor();

export const press = (page: Page, name: string | RegExp) => page.getByRole("button", { name }).click();

export const region = (page: Page, name: string | RegExp) => page.getByRole("region", { name });

export const fileOf = (name: string, content: string | Uint8Array) => ({
  name,
  mimeType: "application/octet-stream",
  buffer: Buffer.from(content),
});

export async function download(page: Page, button: string): Promise<Buffer> {
  const [file] = await Promise.all([page.waitForEvent("download"), press(page, button)]);
  return readFileSync(await file.path());
}

export async function signIn(page: Page, token: string): Promise<void> {
  await page.getByLabel("API token").fill(token);
  await page.keyboard.press("Enter");
  await see(page, "Sign out");
}

/** Requires that axe finds nothing serious, wide in the light and narrow in the dark, and that nothing is cut off. */
export async function expectAccessible(page: Page): Promise<void> {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  for (const [colorScheme, width] of [
    ["dark", 360],
    ["light", 1280],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    const { violations } = await page.evaluate<axe.AxeResults>(
      "axe.run({ preload: false, resultTypes: ['violations'] })",
    );
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`))).toEqual([]);
    expect(await page.evaluate("document.documentElement.scrollWidth")).toBeLessThanOrEqual(width);
  }
}

export const MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>";

export async function expectMarkupAsText(where: Locator): Promise<void> {
  await see(where, MARKUP);
  expect(await where.page().locator("main img, main script").count()).toBe(0);
}
