import { z } from "zod";
import { digest, uuid } from "./scalars.js";

/** A screening by its uploaded task's id, a run by its job's, or a challenge by its own. */
export const work = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("screen"), id: uuid }),
  z.strictObject({ kind: z.literal("run"), id: digest }),
  z.strictObject({ kind: z.literal("challenge"), id: uuid }),
]);

/** One worker's claim on one piece of work. */
export const lease = z.strictObject({ work, lease: uuid });
export type Lease = z.infer<typeof lease>;
