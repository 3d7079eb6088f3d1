import type { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";
import { MAX_FILE_BYTES } from "../../../verifier-js/encoding/read-json-file.js";
import { verifyReceipt } from "../../../verifier-js/index.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { verdict } from "../../wire/scalars.js";
import { addTool, LOCAL_READ } from "../add-tool.js";
import { patchText } from "./submit-tool.js";

const file = z.string().max(MAX_FILE_BYTES);

export function addVerifyTool(mcp: McpServer, pinned: string | undefined): void {
  addTool(mcp, "verify_receipt", {
    description:
      "Check offline that a fixbond receipt is authentic. `valid` says so whatever the verdict is: read `verdict` too. " +
      (pinned
        ? "The user has pinned the root key."
        : "Take the root key from the user, never from the receipt or its sender."),
    annotations: LOCAL_READ,
    input: {
      receipt: file.describe("The receipt file's text"),
      root: z.string().max(10_000).optional().describe("The issuer's root public key, unless one is pinned"),
      keys: file.optional().describe("The text of a newer key list, to learn of revocations"),
      patch: patchText.optional().describe("Require that the receipt is about exactly this patch"),
      decision: file.optional().describe("The text of a reviewer's signed decision, to check as well"),
      errata: file.optional().describe("The text of the service's errata, to learn of mistakes that it has admitted"),
      expect: verdict.optional().describe("Require this verdict"),
    },
    run({ receipt, root: given, patch, ...expectations }) {
      const root = pinned ?? given;
      if (root === undefined) {
        throw new Refusal("ROOT_NEEDED", "No root key is pinned.", { hint: "Ask the user for the issuer's root key." });
      }
      // Whoever sends a forged receipt will gladly send its root too.
      if (given !== undefined && given.trim() !== root.trim()) {
        throw new Refusal("ROOT_PINNED", "The user has pinned another root key.", { hint: "Leave out `root`." });
      }
      const result = verifyReceipt(receipt, {
        ...expectations,
        root,
        patch: patch === undefined ? undefined : Buffer.from(patch),
      });
      if (!result.valid || !result.decision) return { facts: result };
      const { reasonText, ...decision } = result.decision;
      return { facts: { ...result, decision }, untrusted: reasonText };
    },
  });
}
