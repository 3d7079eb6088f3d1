// A process that does one thing for a test: so that it can be another user, or be sent a signal.
import { mkdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { openSandbox } from "../../sandbox/open-sandbox.js";
import type { SandboxName } from "../../sandbox/sandbox.js";
import { withLock } from "../../sandbox/with-lock.js";
import { runnerOn } from "./trial.js";

const [action, path, name = "bubblewrap"] = process.argv.slice(2) as [string, string, SandboxName?];

if (action === "lock") {
  await withLock(path, () => {
    console.log("ready");
    return sleep(120_000);
  });
} else {
  const trial = JSON.parse(readFileSync(0, "utf8"), (key, value) =>
    key === "input" ? Buffer.from(value, "hex") : value,
  );
  const interrupt = new AbortController();
  process.on("SIGINT", () => interrupt.abort("interrupted"));
  mkdirSync(path, { recursive: true });
  const run = await runnerOn(await openSandbox(name, path), path);
  const outcome = await run({ ...trial, signal: interrupt.signal, onEvent: console.error }).catch(String);
  console.log(JSON.stringify(outcome));
}
