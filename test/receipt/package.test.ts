import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createContext, runInContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { transformSync } from "esbuild";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { findOnPath } from "../../sandbox/find-on-path.js";
import { packageRoot } from "../../sandbox/package-root.js";
import { argumentsOf, caseNamed, cases, vectorPath } from "./load-vectors.js";
import { workspace } from "./workspace.js";

const bundle = readFileSync(join(packageRoot, "dist/verifier/browser.js"), "utf8");
const browser = findOnPath("chromium") ?? findOnPath("chromium-browser");

/** A script that runs every vector through the global `fixbond`, with bytes and maps made in its own realm. */
async function vectorScript(): Promise<string> {
  const portable = JSON.stringify(await Promise.all(cases.map(argumentsOf)), (_name, value) => {
    if (value?.type === "Buffer") return { bytes: Buffer.from(value.data).toString("base64") };
    return value instanceof Map ? { entries: [...value] } : value;
  });
  return `JSON.parse(${JSON.stringify(portable)}, (_name, value) => {
    if (typeof value?.bytes === "string") return Uint8Array.from(atob(value.bytes), (char) => char.charCodeAt(0));
    return Array.isArray(value?.entries) ? new Map(value.entries) : value;
  }).map(([receipt, options]) => fixbond.verifyReceipt(receipt, options))`;
}

test("the browser bundle is under 30 kB gzipped", () => {
  expect(gzipSync(bundle).length).toBeLessThan(30_000);
});

test("it passes the vectors with no globals but the language's and four of the web's", async () => {
  const realm = createContext({ TextEncoder, TextDecoder, atob, btoa }, { codeGeneration: { strings: false } });
  runInContext(transformSync(bundle, { format: "iife", globalName: "fixbond" }).code, realm);
  expect(runInContext("[typeof process, typeof Buffer, typeof fetch].join()", realm)).toMatch(/^(undefined,?)+$/);
  expect(runInContext(await vectorScript(), realm)).toMatchObject(cases.map(({ result }) => result));
});

test.skipIf(!browser)("it passes the vectors in Chromium, offline", async () => {
  const running = await chromium.launch({ executablePath: browser, args: ["--disable-gpu", "--disable-quic"] });
  onTestFinished(() => running.close());
  const page = await running.newPage({ offline: true });
  const module = `data:text/javascript;base64,${Buffer.from(bundle).toString("base64")}`;
  const results = await page.evaluate(`import("${module}").then((fixbond) => ${await vectorScript()})`);
  expect(results).toMatchObject(cases.map(({ result }) => result));
});

test("another project imports fixbond/verifier, with types", () => {
  const { folder, save } = workspace();
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(packageRoot, join(folder, "node_modules/fixbond"));
  const { receipt, root } = caseNamed("bound-all");
  save(
    "use.mts",
    `import * as verifier from "fixbond/verifier";
    const result = verifier.verifyReceipt(${JSON.stringify(readFileSync(vectorPath(receipt), "utf8"))}, { root: "${root}" });
    // @ts-expect-error A statement is there only once the result is known to be valid.
    void result.statement;
    const passed: number | false = result.valid && result.statement.predicate.counts.hidden.passed;
    console.log(Object.keys(verifier).join(), passed);`,
  );
  const node = (...args: string[]) => spawnSync(process.execPath, args, { cwd: folder, encoding: "utf8" });
  const tsc = join(packageRoot, "node_modules/typescript/bin/tsc");
  expect(node(tsc, "--strict", "--module", "nodenext", "use.mts")).toMatchObject({ status: 0, stdout: "" });
  expect(node("use.mjs").stdout).toBe("createVerifier,verifyReceipt 2\n");
});
