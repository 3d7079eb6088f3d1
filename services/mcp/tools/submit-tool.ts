import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import type { Client } from "../../client/index.js";
import { addTool } from "../add-tool.js";
import { job } from "./job-tools.js";

/** Keeps a copy of a patch, and returns its path. */
export type KeepPatch = (patch: Uint8Array) => Promise<string>;

export const patchText = z.string().max(1024 * 1024);

export function addSubmitTool(mcp: McpServer, client: Client, keepPatch: KeepPatch): void {
  addTool(mcp, "submit_patch", {
    description:
      "Submit the fix for a job that the user has claimed. A claim has one judged submission, which cannot be taken " +
      "back, and a FAIL forfeits the user's deposit. A patch that does not apply is refused at no cost.",
    annotations: { readOnlyHint: false, destructiveHint: true, idempotentHint: true, openWorldHint: true },
    input: {
      job,
      patch: patchText.describe("A unified diff, with paths from the repo's root as list_files gives them"),
    },
    async run({ job, patch }, signal) {
      const body = Buffer.from(patch);
      const submission = await client.submitPatch({ job, body, signal });
      const copy = await keepPatch(body);
      // A commitment on a chain takes the user's wallet, which no tool holds.
      const next = submission.committed
        ? { next: "It is being judged. read_job shows the verdict." }
        : {
            next: "It is uploaded, but does not count until the user runs `command`, before the job's deadline.",
            command: `fixbond submit ${job} '${copy.replaceAll("'", "'\\''")}'`,
          };
      return { facts: { ...submission, copy, ...next } };
    },
  });
}
