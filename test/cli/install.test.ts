import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { expect, it } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";
import { command } from "../support/command.js";
import { scratch } from "../tree/scratch.js";

const MADE_HERE = /^(node_modules|dist|\.git|\.venv|\.tools|\.demo|__pycache__|\.\w+_cache)$/;

async function succeed(file: string, args: string[], cwd: string): Promise<string> {
  const { status, stdout, stderr } = await command(file, args, { cwd });
  expect(status, stdout + stderr).toBe(0);
  return stdout;
}

/** Packing builds, and other tests are running the checkout's own build. */
function cleanCopy(): string {
  const folder = scratch();
  cpSync(packageRoot, folder, {
    recursive: true,
    filter: (path) => path === packageRoot || !MADE_HERE.test(basename(path)),
  });
  return folder;
}

async function tarball(): Promise<string> {
  const [source, out] = [cleanCopy(), scratch()];
  symlinkSync(join(packageRoot, "node_modules"), join(source, "node_modules"));
  await succeed("npm", ["pack", "--pack-destination", out], source);
  return join(out, readdirSync(out)[0]!);
}

async function gitUrl(): Promise<string> {
  const source = cleanCopy();
  const identity = ["-c", "user.name=Dev", "-c", "user.email=dev@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [
    ["init", "-q"],
    ["add", "-A"],
    [...identity, "commit", "-qm", "All"],
  ])
    await succeed("git", args, source);
  return `git+file://${source}`;
}

it.each([
  ["npm pack", tarball],
  ["a git URL", gitUrl],
])("judges a patch, and offers its client, when installed from %s", { timeout: 600_000 }, async (_, source) => {
  const project = scratch({ "package.json": "{}" });
  await succeed("npm", ["install", "--prefer-offline", "--no-audit", await source()], project);
  const examples = join(project, "node_modules/fixbond/examples");
  writeFileSync(join(examples, "billsplit/task.yaml"), "title: Splitting a bill\nruns: 2\n");
  const args = ["check", join(examples, "billsplit"), join(examples, "patches/right-rewritten.patch")];
  expect(await succeed(join(project, "node_modules/.bin/fixbond"), args, project)).toMatch(/^PASS: /);

  const use = [
    'import { createClient } from "fixbond/client";',
    "const fetch = async () => Response.json({ ok: true });",
    'console.log((await createClient({ url: "http://127.0.0.1", fetch }).getHealth()).ok);',
  ];
  expect(await succeed(process.execPath, ["--input-type=module", "-e", use.join("\n")], project)).toContain("true");
  const { exports } = createRequire(join(project, "package.json"))("fixbond/package.json");
  expect(readFileSync(join(project, "node_modules/fixbond", exports["./client"].types), "utf8")).toContain(
    "createClient",
  );
});
