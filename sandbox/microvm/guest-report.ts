import { z } from "zod";
import { ALLOWANCES } from "../allowances.js";
import type { HostRecord } from "../bubblewrap/ending.js";

const bytes = z
  .int()
  .min(0)
  .max(2 ** 44);

const program = z.object({
  status: z.int().min(-64).max(255),
  started: z.boolean(),
  stopped: z.boolean(),
  overMemory: z.boolean(),
  peakBytes: bytes,
  output: z.string().max(ALLOWANCES.outputBytes),
});

const account = z.object({
  idleMilliseconds: z.int().min(0),
  report: z.union([z.string().max(4096), z.object({ judge: program, subject: program.exactOptional() })]),
  memory: z.array(z.object({ peakBytes: bytes.nullable(), killedBy: z.enum(["limit", "host"]).nullable() })),
});

export interface GuestReport extends Omit<HostRecord, "cutOff"> {
  readonly idleMilliseconds?: number;
}

/** The guest's account of a run of so many programs, or undefined if it is not one. */
export function parseGuestReport(payload: Buffer, programs: number): GuestReport | undefined {
  try {
    const { report, memory, idleMilliseconds } = account.parse(JSON.parse(payload.toString()));
    const reported = typeof report === "string" ? programs : Object.keys(report).length;
    if (reported !== programs || memory.length !== programs) return undefined;
    return {
      report,
      idleMilliseconds,
      memory: memory.map((one) => ({ peakBytes: one.peakBytes ?? undefined, killedBy: one.killedBy ?? undefined })),
    };
  } catch {
    return undefined;
  }
}
