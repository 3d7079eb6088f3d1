import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  export interface ProvidedContext {
    home: string;
  }
}

/** One data folder for all tests that do not need an empty one, so that each Python environment is built once. */
export default function setup(project: TestProject): () => void {
  const home = mkdtempSync(join(tmpdir(), "fixbond-home-"));
  project.provide("home", home);
  // No test reaches a Docker engine of the developer's own, not even through `fixbond doctor`.
  process.env.FIXBOND_DOCKER_HOST = process.env.FIXBOND_TEST_DOCKER_HOST ?? `unix://${home}/no-engine.sock`;
  return () => rmSync(home, { recursive: true, force: true });
}
