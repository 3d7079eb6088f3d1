import { readFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { getAddress } from "viem";
import { expect, onTestFinished, test } from "vitest";
import { checkJobKey } from "../../services/cli/escrow/check-job-key.js";
import { parseDecisionFile } from "../../services/cli/escrow/decision-file.js";
import { readAddress } from "../../services/cli/escrow/read-address.js";
import { formatTermsFile, MAX_INVITED, parseTermsFile } from "../../services/cli/escrow/terms-file.js";
import { invitations } from "../../services/escrow/invitations.js";
import { parseWallet } from "../../services/signing/wallets/wallet-file.js";
import { Refusal } from "../../services/verdict/diagnostic.js";
import { ROOT } from "../../vectors/generator/keys.js";
import {
  SERVICE_KEYS,
  serviceList,
  serviceReceipt,
  settlementKey,
  TERMS,
} from "../../vectors/generator/service-receipts.js";
import { addressOf } from "../../verifier-js/crypto/secp256k1.js";
import { wallets } from "../support/chain.js";
import { refusalOf } from "../tree/refusal-of.js";
import { codeOf, Desk, jsonOf } from "./desk.js";

const SEEDED = { seed: 5, numRuns: 100 };
const signature = "ab".repeat(65);
const addresses = fc
  .uint8Array({ minLength: 20, maxLength: 20 })
  .map((bytes) => `0x${Buffer.from(bytes).toString("hex")}`);

async function openDesk(): Promise<Desk> {
  const desk = await Desk.open();
  onTestFinished(() => desk.remove());
  return desk;
}

test("a terms file reads back the same, however it was saved", () => {
  const saved = fc.tuple(
    fc.constantFrom("", "\ufeff"),
    fc.constantFrom("\n", "\r\n"),
    fc.constantFrom("utf8", "utf16le"),
  );
  const property = fc.property(
    fc.array(addresses, { minLength: 1, maxLength: 5 }),
    saved,
    (invited, [mark, end, as]) => {
      const file = { terms: { ...TERMS, invited: invitations(invited).root }, signature, invited };
      expect(parseTermsFile(Buffer.from(mark + formatTermsFile(file).replaceAll("\n", end), as), "terms")).toEqual(
        file,
      );
    },
  );
  fc.assert(property, SEEDED);
});

test.each([
  ["a list that the terms do not commit to", { terms: TERMS, signature, invited: [TERMS.client] }, "invited addresses"],
  ["a missing list", { terms: { ...TERMS, invited: TERMS.salt }, signature }, "invited addresses"],
  ["too long a list", { terms: TERMS, signature, invited: Array(MAX_INVITED + 1).fill(TERMS.client) }, "0 to 5000"],
  ["a member that nobody signed", { terms: TERMS, signature, note: "Pays double." }, '"note"'],
  ["money as a number", { terms: { ...TERMS, bounty: 250 }, signature }, "$.terms.bounty"],
  ["bare terms", TERMS, "$.terms is missing"],
])("a terms file with %s is refused", (_, content, cause) => {
  const refusal = refusalOf(() => parseTermsFile(JSON.stringify(content), "terms.json"));
  expect(refusal).toMatchObject({ code: "TERMS_FILE_INVALID", message: expect.stringContaining(cause) });
});

test("any other bytes are refused by each reader, and never crash it", () => {
  const contents = fc.oneof(
    fc.uint8Array(),
    fc.json().map((text) => Buffer.from(text)),
  );
  const property = fc.property(contents, (content) => {
    for (const parse of [parseTermsFile, parseDecisionFile, parseWallet]) {
      expect(() => parse(content, "file")).toThrow(Refusal);
    }
  });
  fc.assert(property, SEEDED);
});

test("an address is taken in one case or with its checksum, and a slip in the checksum is caught", () => {
  const property = fc.property(addresses, (address) => {
    const checked = getAddress(address);
    for (const text of [address, ` ${checked}\n`, address.toUpperCase()]) expect(readAddress(text, "It")).toBe(address);
    const slip = checked.replace(/[a-f]/, (letter) => letter.toUpperCase());
    fc.pre(/[a-f]/.test(slip));
    expect(refusalOf(() => readAddress(slip, "It")).message).toContain("checksum");
  });
  fc.assert(property, SEEDED);
});

test("`verify --decision` accepts the file that `decide` signs", async () => {
  const desk = await openDesk();
  const terms = { ...TERMS, reviewer: wallets.reviewer.address };
  const receipt = serviceReceipt({ predicate: { terms } });
  const out = join(desk.home, "decision.json");
  const reason = desk.save("why.txt", Buffer.from("\ufeffThe fix is right.\r\nVoilà.\r\n", "utf16le"));
  const sign = ["pay", "--sign-only", "--receipt", receipt.settlement.receipt, "--reason-file", reason, "--out", out];
  await desk.as("reviewer", "decide", desk.save("terms.json", { terms, signature }), ...sign);

  const verify = ["verify", desk.save("receipt.json", receipt), "--root", ROOT, "--decision", out, "--json"];
  const decision = { outcome: "pay", reasonText: "The fix is right.\nVoilà.", reviewer: terms.reviewer };
  expect(jsonOf(await desk.built(...verify)).decision).toEqual(decision);
  expect(parseDecisionFile(readFileSync(out), out).job).toBe(receipt.settlement.job);

  const mainnet = desk.save("mainnet.json", { terms: { ...terms, chainId: 1 }, signature });
  const ended = await desk.run("escrow", "decide", mainnet, ...sign, "--wallet", "reviewer", "--json");
  expect(codeOf(ended)).toBe("CHAIN_NOT_ALLOWED");
});

test("the job's key must stand in a list that has not expired", async () => {
  const desk = await openDesk();
  const now = new Date("2025-06-15T00:00:00Z");
  const check = (changes: object, expiresAt = "2025-07-01T00:00:00Z") => {
    const keys = SERVICE_KEYS.map((key) => (key.role === "settlement" ? { ...key, ...changes } : key));
    const options = { root: ROOT, keys: desk.save("keys.json", serviceList({ keys, expiresAt })) };
    return checkJobKey(desk.home, addressOf(settlementKey.publicKey), options, now).then(
      (warnings) => warnings.map(({ code }) => `warning ${code}`),
      (error: Refusal) => error.diagnostic.code,
    );
  };
  expect(await check({})).toEqual([]);
  expect(await check({ status: "retired", notAfter: "2025-06-20T00:00:00Z" })).toEqual(["warning KEY_RETIRED"]);
  expect(await check({ status: "compromised" })).toBe("KEY_COMPROMISED");
  expect(await check({ role: "service" })).toBe("KEY_NOT_LISTED");
  expect(await check({}, "2025-06-14T00:00:00Z")).toBe("KEY_LIST_EXPIRED");
});
