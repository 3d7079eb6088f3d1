import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";

test("the shipped ABI and bytecode are what the sources compile to", () => {
  const { status, stderr } = spawnSync(process.execPath, ["scripts/build-contracts.mjs", "--check"], {
    encoding: "utf8",
  });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
});
