import { appendFileSync, existsSync, readFileSync, truncateSync } from "node:fs";
import { bridgeDigest } from "../../sandbox/bridge-source.js";
import { Refusal } from "../../services/verdict/diagnostic.js";
import { fileRefusal } from "../../services/verdict/tree/file-refusal.js";
import type { Result } from "./result.js";

export interface ResultLog {
  readonly earlier: ReadonlyMap<string, Result>;
  add(result: Result): void;
}

/** A line for each result, after one that names the bridge and the sandbox, so that no log mixes two judges. */
export function openResultLog(path: string, sandbox: string): ResultLog {
  const heading = `${JSON.stringify({ bridge: bridgeDigest(), sandbox })}\n`;
  try {
    if (!existsSync(path) || readFileSync(path).length === 0) appendFileSync(path, heading);
    const text = readFileSync(path, "utf8");
    if (!text.startsWith(heading)) {
      const message = `${path} is not a log of this bridge and sandbox.`;
      throw new Refusal("LOG_MISMATCH", message, { hint: "Give --log a new file." });
    }
    // A kill can leave half a line.
    const whole = text.slice(0, text.lastIndexOf("\n") + 1);
    truncateSync(path, Buffer.byteLength(whole));
    const results = whole
      .split("\n")
      .slice(1, -1)
      .map((line) => JSON.parse(line) as Result);
    return {
      earlier: new Map(results.map((result) => [result.id, result])),
      add: (result) => appendFileSync(path, `${JSON.stringify(result)}\n`),
    };
  } catch (error) {
    throw fileRefusal(error, "LOG_UNUSABLE", "write", path);
  }
}
