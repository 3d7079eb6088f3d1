import { generateKeyPairSync } from "node:crypto";
import { expect, test } from "vitest";
import { issueLocalReceipt } from "../../services/signing/issue-local-receipt.js";
import { signEnvelope } from "../../services/signing/sign-envelope.js";
import { commandSigner } from "../../services/signing/signers/command-signer.js";
import { strangerKey } from "../../vectors/generator/keys.js";
import { verifyReceipt } from "../../verifier-js/index.js";
import { judgementOf } from "../receipt/judgement.js";
import { workspace } from "../receipt/workspace.js";

test("a key behind an external command signs receipts", async () => {
  const { home, save, fixbond } = workspace();
  const { privateKey, publicKey } = generateKeyPairSync("ed25519");
  const key = `ed25519:${Buffer.from(publicKey.export({ format: "jwk" }).x!, "base64url").toString("hex")}`;
  const script = `const { readFileSync } = require("fs");
    process.stdout.write(require("crypto").sign(null, readFileSync(0), readFileSync(process.argv[2])));`;
  const pem = privateKey.export({ format: "pem", type: "pkcs8" });
  const command = ["--", process.execPath, save("sign.cjs", script), save("device.pem", pem)];

  const wrongKey = fixbond(["keys", "new", "--key", `ed25519:${strangerKey.publicKey}`, ...command]);
  expect(wrongKey).toMatchObject({ status: 3, stderr: expect.stringContaining("is not a signature by") });
  const { id } = JSON.parse(fixbond(["keys", "new", "--json", "--key", key, ...command]).stdout);
  expect(fixbond(["keys", "rotate", "--key", key]).status).toBe(0);
  expect(fixbond(["keys", "issue", "--key", key]).stderr).toContain("KEY_ALREADY_LISTED");

  const { text } = await issueLocalReceipt(home, judgementOf());
  expect(verifyReceipt(text, { root: fixbond(["keys", "root"]).stdout })).toMatchObject({ valid: true, key: { id } });
});

test.each([
  [["/no/such/program"], "could not be started (ENOENT)", 30],
  [["sh", "-c", "echo PIN-1234 >&2; exit 7"], "exited with status 7", 30],
  [["sh", "-c", "kill -9 $$"], "was ended by SIGKILL", 30],
  [["yes", "PIN-1234"], "far more than a signature", 30],
  [["sleep", "600"], "gave no answer", 0.05],
  [["true"], "answer of 0 bytes is not a signature", 30],
])("%j fails closed, and shows neither its arguments nor its messages", async (command, cause, seconds) => {
  const signer = commandSigner(strangerKey, command as [string], seconds);
  const error = await signEnvelope(signer, "type", new Uint8Array(1_000_000)).catch((thrown) => thrown);
  expect(error).toMatchObject({ code: "SIGNER_FAILED", message: expect.stringContaining(cause) });
  expect(error.message).not.toContain("PIN");
});
