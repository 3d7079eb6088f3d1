/** `npm run test:all` adds the slow tests whose ground others mostly cover, and for which CI has no time. */
export const ALL_TESTS = process.env.FIXBOND_TEST_ALL === "1";

export const SLOW_FILES = [
  "test/contracts/runner.test.ts",
  "test/differential/odd-tasks.test.ts",
  "test/parties/local-chain.test.ts",
  "test/receipt/task-export.test.ts",
  "test/serve/command.test.ts",
];
