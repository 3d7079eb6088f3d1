import { Refusal } from "../verdict/diagnostic.js";

export interface TokenUnit {
  readonly symbol: string;
  readonly decimals: number;
}

const LARGEST = 2n ** 256n - 1n;
const LONGEST_TEXT = 400;

/** From token units, as a person types them, to the token's smallest units. viem's `parseUnits` rounds; this refuses. */
export function parseAmount(text: string, { symbol, decimals }: TokenUnit): bigint {
  const match = text.length > LONGEST_TEXT ? null : /^(?=\.?\d)(\d*)(?:\.(\d+))?(?:\s*(\p{L}\S*))?$/u.exec(text.trim());
  const shown = JSON.stringify(text.slice(0, 40));
  const [, whole = "", written = "", unit = symbol] = match ?? [];
  if (!match || unit.toLowerCase() !== symbol.toLowerCase()) {
    throw new Refusal("AMOUNT_INVALID", `${shown} is not an amount of ${symbol}.`, {
      hint: "Write digits with at most one decimal point, such as 1250.5: no sign, comma or exponent.",
    });
  }
  const fraction = written.replace(/0+$/, "");
  if (fraction.length > decimals) {
    throw new Refusal("AMOUNT_TOO_PRECISE", `${shown} has more decimals than ${symbol}, which has ${decimals}.`, {
      hint: "Round it yourself: fixbond never rounds money.",
    });
  }
  const amount = BigInt(whole + fraction.padEnd(decimals, "0"));
  if (amount > LARGEST) throw new Refusal("AMOUNT_TOO_LARGE", `${shown} is more than a token can count.`);
  return amount;
}

/** The exact number of token units, without trailing zeros or the symbol. */
export function formatAmount(smallestUnits: bigint | string, { decimals }: Pick<TokenUnit, "decimals">): string {
  const amount = BigInt(smallestUnits);
  const size = amount < 0n ? -amount : amount;
  const scale = 10n ** BigInt(decimals);
  const fraction = (size % scale).toString().padStart(decimals, "0").replace(/0+$/, "");
  return `${amount < 0n ? "-" : ""}${size / scale}${fraction && `.${fraction}`}`;
}
