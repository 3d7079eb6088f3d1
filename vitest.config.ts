import { defineConfig } from "vitest/config";
import { ALL_TESTS, SLOW_FILES } from "./test/support/slow.js";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // `npm run test:isolation` runs that folder, with what it needs.
    exclude: ["test/isolation/**", ...(ALL_TESTS ? [] : SLOW_FILES)],
    globalSetup: ["test/support/shared-home.ts", "test/support/database-server.ts"],
    // Hundreds of tasks are screened. The tests of strength switch it on for theirs.
    env: { FIXBOND_STRENGTH_SECONDS: "0" },
    testTimeout: 240_000,
    hookTimeout: 240_000,
    // Tests often wait for a process, so a third keeps two cores busy.
    maxWorkers: 3,
  },
});
