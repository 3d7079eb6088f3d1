import { chmodSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import type { OrdinaryUser } from "../support/ordinary-user.js";
import type { Trial } from "./trial.js";

const SOURCE = join(import.meta.dirname, "driver.ts");

/** Node's arguments for running driver.ts as the tests' own user. */
export const DRIVER = ["--import", "tsx", SOURCE];

/** Puts driver.ts into the user's copy of the package, where plain Node can run it. */
export function bundleDriver(user: OrdinaryUser): string {
  const outfile = join(user.packageFolder, "driver.js");
  const entryPoints = [SOURCE];
  buildSync({ entryPoints, outfile, bundle: true, format: "esm", platform: "node", packages: "external" });
  chmodSync(outfile, 0o644);
  return outfile;
}

export function driverInput(trial: Trial): string {
  return JSON.stringify(trial, (key, value) =>
    key === "input" ? Buffer.from(value.data ?? []).toString("hex") : value,
  );
}
