import fc from "fast-check";
import { parseUnits } from "viem";
import { expect, test } from "vitest";
import { formatAmount, parseAmount } from "../../services/escrow/amounts.js";

const TEST = { symbol: "TEST", decimals: 6 };

test.each([
  ["100", 100_000_000n],
  ["0.000001", 1n],
  [".5", 500_000n],
  [" 1.50 test\r\n", 1_500_000n],
  ["1.2300000000", 1_230_000n],
  ["9007199254740993.000001", 9_007_199_254_740_993_000_001n],
])("%j is %s of the smallest unit", (text, amount) => {
  expect(parseAmount(text, TEST)).toBe(amount);
});

test.each([
  ...["", ".", "-1", "+1", "1,000", "1,5", "1 000", "1e3", "0x10", "1.2.3", "5 USD", "$5", "١٢", "9".repeat(1e6)].map(
    (text) => [text.slice(0, 10), "AMOUNT_INVALID", text],
  ),
  ["a seventh decimal", "AMOUNT_TOO_PRECISE", "1.0000001"],
  ["72 digits", "AMOUNT_TOO_LARGE", "9".repeat(72)],
])("%j is refused as %s", (_, code, text) => {
  expect(() => parseAmount(text!, TEST)).toThrow(
    expect.objectContaining({ diagnostic: expect.objectContaining({ code }) }),
  );
});

test("every amount prints as text that reads back as itself, here and in viem", () => {
  const property = fc.property(fc.bigInt(0n, 2n ** 256n - 1n), fc.nat(30), (amount, decimals) => {
    const text = formatAmount(amount, { decimals });
    expect([parseAmount(text, { ...TEST, decimals }), parseUnits(text, decimals)]).toEqual([amount, amount]);
    expect(text).not.toMatch(/\.\d*0$|\.$/);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
