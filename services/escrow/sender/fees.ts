import type { Chain } from "../chain/connect-chain.js";

/** Wei for each unit of gas. */
export interface Fees {
  readonly maxFee: bigint;
  readonly tip: bigint;
}

/** Twice the base fee outlasts about six full blocks. Only the true base fee is paid. */
export async function marketFees(chain: Chain, ceiling: bigint): Promise<Fees> {
  const [{ baseFee }, tip] = await Promise.all([chain.block("latest"), chain.request("eth_maxPriorityFeePerGas")]);
  const maxFee = least(2n * baseFee + BigInt(tip), ceiling);
  return { maxFee, tip: least(BigInt(tip), maxFee) };
}

/** The fees of a replacement, if the ceiling leaves room for one. Nodes want both raised by at least a tenth. */
export function raisedFees(last: Fees, market: Fees, ceiling: bigint): Fees | undefined {
  const maxFee = least(greatest(raised(last.maxFee, 25n), market.maxFee), ceiling);
  const tip = least(greatest(raised(last.tip, 25n), market.tip), maxFee);
  return maxFee >= raised(last.maxFee, 10n) && tip >= raised(last.tip, 10n) ? { maxFee, tip } : undefined;
}

const raised = (fee: bigint, percent: bigint): bigint => fee + (fee * percent) / 100n + 1n;
const least = (a: bigint, b: bigint): bigint => (a < b ? a : b);
const greatest = (a: bigint, b: bigint): bigint => (a > b ? a : b);
