import { join } from "node:path";
import { defineConfig } from "vitest/config";

export default defineConfig({
  root: join(import.meta.dirname, "../.."),
  test: {
    include: ["test/isolation/**/*.test.ts"],
    globalSetup: ["test/support/shared-home.ts"],
    env: { FIXBOND_STRENGTH_SECONDS: "0" },
    testTimeout: 600_000,
    hookTimeout: 600_000,
    maxWorkers: 3,
  },
});
