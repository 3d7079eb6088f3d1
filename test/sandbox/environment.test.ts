import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test, vi } from "vitest";
import { buildEnvironment } from "../../sandbox/environment/build-environment.js";
import { findInterpreter, minorVersion } from "../../sandbox/environment/find-interpreter.js";
import { getUv } from "../../sandbox/environment/get-uv.js";
import { indexSettings } from "../../sandbox/environment/index-settings.js";
import { resolveEnvironment } from "../../sandbox/environment/resolve-environment.js";
import { openRunner, program } from "./trial.js";

const scratch = mkdtempSync(join(tmpdir(), "fixbond-test-"));
const newFolder = () => mkdtempSync(join(scratch, "folder-"));
const firstHome = newFolder();
afterEach(() => void vi.unstubAllEnvs());
afterAll(() => rmSync(scratch, { recursive: true }));

test("an empty home on a host without uv gets a working pytest", async () => {
  const withoutUv = process.env.PATH!.split(":").filter((folder) => !existsSync(join(folder, "uv")));
  vi.stubEnv("PATH", withoutUv.join(":"));
  const progress: string[] = [];
  const context = { home: firstHome, onProgress: (text: string) => progress.push(text) };
  const lock = await resolveEnvironment({ ...context, requirements: [] });
  const environment = await buildEnvironment({ ...context, lock });
  vi.unstubAllEnvs();
  expect(progress[0]).toMatch(/^Installing uv/);
  const run = await openRunner(firstHome);
  const { output } = await run({ environment, judge: { args: ["-m", "pytest", "--version"], input: Buffer.alloc(0) } });
  expect(lock.packages.map(({ requirement }) => requirement)).toContain(output.judge.trim().replace(" ", "=="));
});

describe("with an index of our own", () => {
  const wheels = newFolder();
  const mark = join(scratch, "a-pth-file-ran");
  let requests = 0;
  let refusal: number | undefined;
  const digestOf = (file: string) =>
    createHash("sha256")
      .update(readFileSync(join(wheels, file)))
      .digest("hex");
  const index = createServer((request, response) => {
    requests++;
    const [, kind, name = ""] = request.url!.split("/");
    const files = readdirSync(wheels).filter((file) => file === name || file.startsWith(`${name}-`));
    if (refusal || files.length === 0) return void response.writeHead(refusal ?? 404).end();
    if (kind === "files") return void response.end(readFileSync(join(wheels, name)));
    response.setHeader("content-type", "text/html");
    response.end(files.map((file) => `<a href="/files/${file}#sha256=${digestOf(file)}">${file}</a>`).join(""));
  });
  let home: string;
  let uvFolder: string;

  beforeAll(async () => {
    const { executable } = await findInterpreter();
    const script = join(import.meta.dirname, "programs/make_wheel.py");
    for (const [name, version, ...requires] of [
      ["pytest", "8.0"],
      ["pytest", "10.0"],
      ["alpha", "1.0", "beta<2"],
      ["beta", "1.0"],
      ["beta", "2.0"],
    ]) {
      execFileSync(executable, [script, wheels, name!, version!, mark, ...requires]);
    }
    writeFileSync(join(wheels, "sourceonly-1.0.tar.gz"), "");
    uvFolder = newFolder();
    symlinkSync(await getUv({ home: firstHome }), join(uvFolder, "uv"));
    await once(index.listen(0, "127.0.0.1"), "listening");
  });
  afterAll(() => void index.close());
  beforeEach(() => {
    home = newFolder();
    refusal = undefined;
    for (const name of Object.keys(process.env)) if (/^(UV|PIP)_/.test(name)) vi.stubEnv(name, undefined);
    vi.stubEnv("PATH", `${uvFolder}:${process.env.PATH}`);
    vi.stubEnv("PIP_CONFIG_FILE", "/dev/null");
    vi.stubEnv("PIP_INDEX_URL", `http://127.0.0.1:${(index.address() as AddressInfo).port}/simple`);
    vi.stubEnv("NO_PROXY", "127.0.0.1");
    vi.stubEnv("UV_HTTP_RETRIES", "0");
    vi.stubEnv("UV_NO_CONFIG", "1");
  });

  const pins = async (...requirements: string[]) =>
    (await resolveEnvironment({ home, requirements })).packages.map(({ requirement }) => requirement);

  test("the lock pins every package by digest, with pytest unless the task names its own", async () => {
    expect(await pins("alpha")).toEqual(["alpha==1.0", "beta==1.0", "pytest==8.0"]);
    expect(await pins("PyTest >= 10", "beta; python_version < '3'")).toEqual(["pytest==10.0"]);
    expect(await resolveEnvironment({ home, requirements: [] })).toEqual({
      python: (await findInterpreter()).version,
      packages: [{ requirement: "pytest==8.0", hashes: [digestOf("pytest-8.0-py3-none-any.whl")] }],
    });
  });

  test("packages and their scripts work in a sandbox, and none of their code runs on the host", async () => {
    const umask = process.umask(0o077);
    try {
      const lock = await resolveEnvironment({ home, requirements: ["alpha"] });
      const environment = await buildEnvironment({ home, lock });
      const run = await openRunner(home);
      const { events, output } = await run({ environment, judge: program("use_environment") });
      expect(
        events.map((line) => JSON.parse(line)),
        output.judge,
      ).toEqual([{ script: "alpha 1.0\n", file: expect.stringMatching(/^\/env\/lib\//), compiled: true }]);
      expect(existsSync(mark)).toBe(false);
      // The mark would have shown.
      execFileSync(join(environment.folder, "bin/python"), ["-m", "site"]);
      expect(existsSync(mark)).toBe(true);
    } finally {
      process.umask(umask);
    }
  });

  test("callers at the same time share one build, and later ones need no index", async () => {
    const progress: string[] = [];
    const context = { home, onProgress: (text: string) => progress.push(text) };
    const make = async (...requirements: string[]) =>
      buildEnvironment({ ...context, lock: await resolveEnvironment({ ...context, requirements }) });
    const [first, second] = await Promise.all([make("alpha", "beta"), make("beta", "alpha")]);
    const asked = requests;
    expect([second, await make("alpha", "beta")]).toEqual([first, first]);
    expect(requests).toBe(asked);
    expect(progress.map((text) => text.split(" ")[0])).toEqual(["Resolving", "Installing", "Compiling"]);
  });

  test("an aborted build leaves nothing that the next one trips over", async () => {
    const lock = await resolveEnvironment({ home, requirements: ["alpha"] });
    const controller = new AbortController();
    const onProgress = (text: string) => text.startsWith("Compiling") && controller.abort("enough");
    await expect(buildEnvironment({ home, lock, onProgress, signal: controller.signal })).rejects.toBe("enough");
    expect(readdirSync(join(home, "environments")).filter((name) => !name.endsWith(".lock"))).toEqual([]);
    expect(readdirSync(join((await buildEnvironment({ home, lock })).folder, "bin"))).toContain("alpha");
  });

  test("a lock from another host is rebuilt with the same minor Python, and only from the same files", async () => {
    const made = await resolveEnvironment({ home: newFolder(), requirements: ["alpha"] });
    const minor = minorVersion(made.python);
    const { interpreter } = await buildEnvironment({ home, lock: { ...made, python: `${minor}.999` } });
    expect(minorVersion(interpreter.version)).toBe(minor);
    await expect(buildEnvironment({ home, lock: { ...made, python: "3.99.0" } })).rejects.toMatchObject({
      code: "PYTHON_MISSING",
      message: "This host has no Python 3.99.",
    });
    const packages = made.packages.map((entry) => ({ ...entry, hashes: ["0".repeat(64)] }));
    await expect(buildEnvironment({ home, lock: { ...made, packages } })).rejects.toMatchObject({
      code: "ENVIRONMENT_UNBUILDABLE",
      message: expect.stringMatching(/hash mismatch/i),
    });
    const smuggled = [{ requirement: "-e .", hashes: ["0".repeat(64)] }];
    await expect(buildEnvironment({ home, lock: { ...made, packages: smuggled } })).rejects.toThrow(/not a version/);
  });

  test("settings in the current folder do not matter", async () => {
    vi.stubEnv("UV_NO_CONFIG", undefined);
    vi.stubEnv("XDG_CONFIG_HOME", newFolder());
    vi.stubEnv("UV_RESOLUTION", "lowest");
    const [start, project] = [process.cwd(), newFolder()];
    writeFileSync(join(project, "uv.toml"), 'resolution = "lowest"\n');
    process.chdir(project);
    try {
      expect(await pins("beta")).toContain("beta==2.0");
    } finally {
      process.chdir(start);
    }
  });

  test.each([
    [["absent"], /absent was not found/],
    [["beta==3"], /no version of beta==3/],
    [["alpha", "beta>=2"], /alpha.* depend.* on beta<2/],
    [["sourceonly"], /sourceonly.* no usable wheels/],
    [["beta>>1"], /beta>>1/],
    ...["-e .", "./beta", "beta @ file:///beta", "beta\n-r x", "beta==1 --no-index", "beta.tar.gz", "${HOME}", ""].map(
      (requirement): [string[], RegExp] => [[requirement], /is not a package name/],
    ),
  ])("%j is the task's mistake", async (requirements, cause) => {
    await expect(pins(...requirements)).rejects.toMatchObject({
      name: "RequirementError",
      message: expect.stringMatching(cause),
    });
  });

  test.each(["3.9", "2.7", "pypy"])("Python %s is the task's mistake", async (python) => {
    await expect(resolveEnvironment({ home, python, requirements: [] })).rejects.toMatchObject({
      name: "RequirementError",
    });
  });

  test.each([401, 403, 503])(
    "an index that answers %i is the host's trouble, and is not remembered",
    async (status) => {
      refusal = status;
      await expect(pins("beta")).rejects.toMatchObject({ name: "HostError", code: "INDEX_UNREACHABLE" });
      refusal = undefined;
      expect(await pins("beta")).toContain("beta==2.0");
    },
  );

  test("an index without even pytest is the host's trouble", async () => {
    refusal = 404;
    await expect(pins()).rejects.toMatchObject({ name: "HostError", code: "INDEX_UNREACHABLE" });
  });
});

test("pip's index and certificate settings apply where uv has none", () => {
  const HOME = newFolder();
  mkdirSync(join(HOME, ".config/pip"), { recursive: true });
  const lines = [
    "[global]",
    "index_url = https://a.test",
    "# note",
    "extra-index-url =",
    "  https://b.test",
    "  https://c.test",
  ];
  writeFileSync(join(HOME, ".config/pip/pip.conf"), [...lines, "[install]", "cert: /ca.pem"].join("\n"));
  expect(indexSettings({ HOME })).toMatchObject({
    UV_INDEX_URL: "https://a.test",
    UV_EXTRA_INDEX_URL: "https://b.test https://c.test",
    SSL_CERT_FILE: "/ca.pem",
  });
  expect(indexSettings({ HOME, PIP_INDEX_URL: "https://d.test" }).UV_INDEX_URL).toBe("https://d.test");
  expect(indexSettings({ HOME, UV_INDEX_URL: "https://e.test" }).UV_INDEX_URL).toBe("https://e.test");
  mkdirSync(join(HOME, ".config/uv"));
  writeFileSync(join(HOME, ".config/uv/uv.toml"), '[[index]]\nurl = "https://f.test"\n');
  expect(indexSettings({ HOME })).not.toHaveProperty("UV_INDEX_URL");
});
