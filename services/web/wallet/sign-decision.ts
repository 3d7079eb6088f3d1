import { DECISION_TYPE, type DecisionFile, decisionOf, OUTCOME_NUMBERS } from "../../../verifier-js/format/decision.js";
import type { Terms } from "../../../verifier-js/format/terms.js";
import { openWallet, requireChain, withStandardV } from "./wallet.js";

const TYPES = {
  EIP712Domain: membersOf("EIP712Domain(string name,string version,uint256 chainId,address verifyingContract)"),
  Decision: membersOf(DECISION_TYPE),
};

/** Has the job's reviewer sign a decision as EIP-712 typed data. No transaction is sent. */
export async function signDecision(terms: Terms, unsigned: Omit<DecisionFile, "signature">): Promise<DecisionFile> {
  const wallet = await openWallet(terms.reviewer);
  // Chain 0 is shadow mode.
  if (terms.chainId !== 0) await requireChain(wallet, terms.chainId);
  const { job, receipt, outcome, reason } = decisionOf(unsigned);
  const typedData = {
    types: TYPES,
    primaryType: "Decision",
    domain: { name: "fixbond", version: "1", chainId: terms.chainId, verifyingContract: terms.contract },
    message: { job: `0x${job}`, receipt: `0x${receipt}`, outcome: OUTCOME_NUMBERS[outcome], reason: `0x${reason}` },
  };
  const signature = withStandardV(await wallet.ask("eth_signTypedData_v4", wallet.address, JSON.stringify(typedData)));
  return { ...unsigned, signature: signature.replace(/^0x/, "") };
}

function membersOf(struct: string): { type?: string; name?: string }[] {
  return [...struct.matchAll(/(\w+) (\w+)/g)].map(([, type, name]) => ({ type, name }));
}
