import { open } from "node:fs/promises";
import { dirname } from "node:path";
import { z } from "zod";
import { HostError } from "../../../sandbox/host-error.js";

const hex = z.templateLiteral(["0x", z.string()]);
const stepShape = z.discriminatedUnion("kind", [
  z.object({ kind: z.literal("genesis"), time: z.int() }),
  z.object({ kind: z.literal("gas"), address: hex, balance: hex }),
  z.object({ kind: z.literal("block"), time: z.int(), raw: hex.nullable(), receiptsRoot: hex }),
]);

export type Step = z.infer<typeof stepShape>;

export interface History {
  /** Those found on opening. */
  readonly steps: readonly Step[];
  append(step: Step): Promise<void>;
  close(): Promise<void>;
}

/** Everything that was ever done to the local chain, one JSON line a step. The caller holds the chain's lock. */
export async function openHistory(path: string): Promise<History> {
  const file = await open(path, "a+", 0o600);
  try {
    const bytes = await file.readFile();
    const whole = bytes.subarray(0, bytes.lastIndexOf("\n") + 1);
    const lines = whole.toString().split("\n").slice(0, -1);
    const steps = lines.map((line, index) => parseStep(line, path, index + 1));
    // A line cut short by a crash was never acknowledged.
    await file.truncate(whole.length);
    const folder = await open(dirname(path), "r");
    await folder.sync().finally(() => folder.close());
    const append = async (step: Step): Promise<void> => {
      await file.appendFile(`${JSON.stringify(step)}\n`);
      await file.datasync();
    };
    return { steps, append, close: () => file.close() };
  } catch (error) {
    await file.close();
    throw error;
  }
}

function parseStep(line: string, path: string, number: number): Step {
  try {
    return stepShape.parse(JSON.parse(line));
  } catch {
    throw damaged(path, number, "is not a step");
  }
}

export function damaged(path: string, line: number, problem: string): HostError {
  const hint = `Restore it from a backup, or move ${dirname(path)} away to start a new chain.`;
  return new HostError("LOCAL_CHAIN_DAMAGED", `Line ${line} of ${path} ${problem}.`, hint);
}
