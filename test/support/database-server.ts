import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { joinPrivateServer } from "../../services/store/private-server/private-server.js";

declare module "vitest" {
  export interface ProvidedContext {
    databaseServer: { home: string; url: string };
  }
}

/** Keeps one server for the whole run. The first test that needs it starts it. */
export default async function setup(project: TestProject): Promise<() => Promise<void>> {
  const home = mkdtempSync(join(tmpdir(), "fixbond-database-"));
  const server = await joinPrivateServer(home);
  project.provide("databaseServer", { home, url: server.url });
  return async () => {
    await server.leave();
    rmSync(home, { recursive: true, force: true });
  };
}
