import fc from "fast-check";
import { hashTypedData, type Hex, recoverAddress } from "viem";
import { privateKeyToAccount } from "viem/accounts";
import { expect, test } from "vitest";
import { signDigest } from "../../services/signing/sign-digest.js";
import { secretSigner } from "../../services/signing/signers/secret-signer.js";
import { addressOf } from "../../verifier-js/crypto/secp256k1.js";
import { decisionDigest } from "../../verifier-js/format/decision.js";
import { freezeDigest } from "../../verifier-js/format/freeze.js";
import { ISOLATIONS } from "../../verifier-js/format/isolation.js";
import { verdictDigest } from "../../verifier-js/format/settlement.js";
import { jobId, termsShape } from "../../verifier-js/format/terms.js";

const hex = (bytes: number) =>
  fc.uint8Array({ minLength: bytes, maxLength: bytes }).map((value) => Buffer.from(value).toString("hex"));
const word = hex(32);
const address = hex(20).map((digits) => `0x${digits}`);
const amount = fc.bigInt(0n, 2n ** 256n - 1n).map(String);
const seconds = fc.integer({ min: 1, max: 7_776_000 });
const place = { chainId: fc.maxSafeNat(), contract: address };
const RUNS = { seed: 712, numRuns: 50 };

/** viem's digest. The struct is spelt out again here, so that a slip in the verifier's spelling shows. */
function viemDigest(at: { chainId: number; contract: string }, name: string, struct: string, values: object): string {
  const members = struct.split(", ").map((member) => member.split(" ") as [string, string]);
  const convert = (type: string, value: string) =>
    type === "bytes32" ? `0x${value}` : type === "address" ? value : BigInt(value);
  return hashTypedData({
    domain: { name: "fixbond", version: "1", chainId: at.chainId, verifyingContract: at.contract as Hex },
    types: { [name]: members.map(([type, member]) => ({ type, name: member })) },
    primaryType: name,
    message: Object.fromEntries(members.map(([type, key]) => [key, convert(type, Reflect.get(values, key))])),
  }).slice(2);
}

test("a job's id is viem's digest of its terms", () => {
  const terms = fc.record({
    ...place,
    ...{ salt: word, task: word, client: address, reviewer: address, invited: word, token: address },
    ...{ bounty: amount, deposit: amount, bond: amount, fundBy: fc.maxSafeNat(), claimWindow: seconds },
    ...{ submitWindow: seconds, verdictWindow: seconds, disputeWindow: seconds, reviewWindow: seconds },
    isolation: fc.constantFrom(...ISOLATIONS),
  });
  const struct =
    "bytes32 salt, bytes32 task, address client, address reviewer, bytes32 invited, address token, uint256 bounty, " +
    "uint256 deposit, uint256 bond, uint64 fundBy, uint32 claimWindow, uint32 submitWindow, uint32 verdictWindow, " +
    "uint32 disputeWindow, uint32 reviewWindow, uint8 isolation";
  const property = fc.property(terms, fc.boolean(), (drawn, shadow) => {
    const value = shadow ? { ...drawn, chainId: 0 } : drawn;
    expect(termsShape.fault(value, "$")).toBeUndefined();
    const isolation = { bubblewrap: 0, container: 1, microvm: 2 }[value.isolation];
    expect(jobId(value)).toBe(viemDigest(value, "Terms", struct, { ...value, isolation }));
  });
  fc.assert(property, RUNS);
});

test("verdicts, freezes and decisions have viem's digests", () => {
  const values = fc.record({ job: word, patch: word, payee: address, receipt: word, reason: word });
  const property = fc.property(fc.record(place), values, fc.constantFrom(0, 1, 2), (at, value, choice) => {
    const verdict = (["PASS", "FAIL", "INCONCLUSIVE"] as const)[choice];
    const outcome = (["pay", "refund", "unwind"] as const)[choice];
    const numbered = { ...value, verdict: choice + 1, outcome: choice + 1 };
    expect(verdictDigest(at, { ...value, verdict })).toBe(
      viemDigest(at, "Verdict", "bytes32 job, bytes32 patch, address payee, uint8 verdict, bytes32 receipt", numbered),
    );
    expect(freezeDigest(at, value)).toBe(viemDigest(at, "Freeze", "bytes32 job, bytes32 receipt", value));
    expect(decisionDigest(at, { ...value, outcome })).toBe(
      viemDigest(at, "Decision", "bytes32 job, bytes32 receipt, uint8 outcome, bytes32 reason", numbered),
    );
  });
  fc.assert(property, RUNS);
});

test("a key file's address and signatures are viem's", async () => {
  const secrets = hex(31).map((digits) => `01${digits}`);
  const property = fc.asyncProperty(secrets, word, async (secret, digest) => {
    const signer = secretSigner({ algorithm: "secp256k1", secret });
    const account = privateKeyToAccount(`0x${secret}`);
    const signature: Hex = `0x${await signDigest(signer, digest)}`;
    expect(addressOf(signer.key.publicKey)).toBe(account.address.toLowerCase());
    expect(signature).toBe(await account.sign({ hash: `0x${digest}` }));
    expect(await recoverAddress({ hash: `0x${digest}`, signature })).toBe(account.address);
  });
  await fc.assert(property, { ...RUNS, numRuns: 15 });
});
