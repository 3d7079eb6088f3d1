/** `npm run test:all` adds these files, for which CI's 20 minutes on two cores have no room. */
export const ALL_TESTS = process.env.FIXBOND_TEST_ALL === "1";

export const SLOW_FILES = [
  "test/backup/restore.test.ts",
  "test/bridge/libraries.test.ts",
  "test/cli/install.test.ts",
  "test/contracts/runner.test.ts",
  "test/demo/demo.test.ts",
  "test/differential/mutations.test.ts",
  "test/differential/odd-tasks.test.ts",
  "test/differential/real-receipts.test.ts",
  "test/gate/command.test.ts",
  "test/journal/commands.test.ts",
  "test/keys/offline-root.test.ts",
  "test/parties/local-chain.test.ts",
  "test/policy/agreement.test.ts",
  "test/policy/command.test.ts",
  "test/receipt/task-export.test.ts",
  "test/remote/one-job.test.ts",
  "test/serve/command.test.ts",
  "test/serve/production.test.ts",
  "test/serve/service.test.ts",
  "test/strength/service.test.ts",
];
