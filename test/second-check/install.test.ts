import { cpSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, inject, test } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";
import { caseNamed, vectorPath } from "../receipt/load-vectors.js";
import { command } from "../support/command.js";
import { scratch } from "../tree/scratch.js";

const PROGRAM = `
import { readFileSync } from "node:fs";
import { openSecondCheck } from "./services/gate/second-check/open-second-check.js";
const [home, file, root, id] = process.argv.slice(2);
const check = await openSecondCheck({ home, env: {} });
console.log((await check.checkReceipt({ file: readFileSync(file), root, id })).opinion);
await check.close();`;

/** What npm ships, with this program bundled in the place of the command. */
async function packedCopy(): Promise<string> {
  const [source, out] = [scratch(), scratch()];
  for (const name of ["sandbox", "services", "verifier-py"]) {
    cpSync(join(packageRoot, name), join(source, name), { recursive: true });
  }
  const { default: manifest } = await import("../../package.json");
  writeFileSync(join(source, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
  const [stdin, outfile] = [{ contents: PROGRAM, resolveDir: packageRoot }, join(source, "dist/program.js")];
  await build({ stdin, outfile, bundle: true, format: "esm", platform: "node", packages: "external" });
  await command("npm", ["pack", "--pack-destination", out], { cwd: source });
  await command("tar", ["xf", readdirSync(out)[0]!], { cwd: out });
  symlinkSync(join(packageRoot, "node_modules"), join(out, "node_modules"));
  return join(out, "package");
}

test("the npm package has all that the verifier needs, and a damaged one is named at the start", async () => {
  const [folder, { receipt, root, result }] = [await packedCopy(), caseNamed("service-pass")];
  const args = [join(folder, "dist/program.js"), inject("home"), vectorPath(receipt), root, result.id];
  expect(await command(process.execPath, args)).toMatchObject({ status: 0, stdout: "agree\n" });

  rmSync(join(folder, "verifier-py/fixbond_verify/merkle.py"));
  const { stderr } = await command(process.execPath, args);
  expect(stderr).toContain("The Python verifier does not start: ModuleNotFoundError");
  expect(stderr).toContain("code: 'SECOND_CHECK_UNAVAILABLE'");
});
