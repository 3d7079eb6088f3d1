import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { packageRoot } from "../../sandbox/package-root.js";
import { secretSigner } from "../../services/signing/signers/secret-signer.js";
import { signatureCheck } from "../../verifier-js/crypto/public-key.js";
import { canonicalBytes } from "../../verifier-js/encoding/canonical-json.js";
import { readJsonFile } from "../../verifier-js/encoding/read-json-file.js";
import { openEnvelope } from "../../verifier-js/format/envelope.js";

// Other projects' vectors. They are not in this repository, so these tests run only where they lie beside it.
const folder = join(packageRoot, "../shared/vectors");
const read = (path: string) => readFileSync(join(folder, path));

describe.skipIf(!existsSync(folder))("published vectors", () => {
  test("RFC 8785", () => {
    const names = readdirSync(join(folder, "jcs/input"));
    expect(names).not.toEqual([]);
    for (const name of names) {
      const canonical = canonicalBytes(readJsonFile(read(`jcs/input/${name}`), name));
      expect(Buffer.from(canonical), name).toEqual(read(`jcs/output/${name}`));
    }
  });

  test("Ed25519, signing and verifying", async () => {
    for (const line of read("ed25519/sign.input.subset.txt").toString().trim().split("\n")) {
      const [pair, publicKey, text, signed] = line.split(":") as [string, string, string, string];
      const [message, signature] = [Buffer.from(text, "hex"), Buffer.from(signed.slice(0, 128), "hex")];
      const signer = secretSigner({ algorithm: "ed25519", secret: pair.slice(0, 64) });
      expect(signer.key.publicKey).toBe(publicKey);
      expect(await signer.sign(message)).toEqual(signature);
      expect(signatureCheck(signer.key)?.(signature, message)).toBe(true);
    }
  });

  test("DSSE", () => {
    const { envelope, payloadType, body, pae } = JSON.parse(read("dsse/hello-world.json").toString());
    const { payload, message } = openEnvelope(envelope, payloadType, "It");
    expect([payload, message].map((bytes) => Buffer.from(bytes).toString())).toEqual([body, pae]);
  });
});
