import { hashMessage } from "viem/utils";
import type { Account } from "../../../client/index.js";
import { LOCAL_CHAIN_ID } from "../../../escrow/chain/networks.js";
import { Refusal } from "../../../verdict/diagnostic.js";
import { withdraw as withdrawOnChain } from "../../escrow/actions/settle.js";
import type { Report } from "../../escrow/report.js";
import { ledgerName, money, rows } from "../../escrow/words/quantities.js";
import { openHome } from "../../home.js";
import { openWallet, type WalletOptions } from "../../wallet/open-wallet.js";
import { checkChallenge } from "../checks/check-challenge.js";
import type { Server } from "../open-server.js";
import { type ChainOptions, findSeat } from "../take-seat.js";

const FIRST_STEP: Partial<Record<Account["role"], string>> = {
  client: "fixbond post TASK --bounty AMOUNT",
  agent: "fixbond job list",
  reviewer: "fixbond review list, once the operator has put you on the roster",
};

export async function show({ client, url }: Server): Promise<Report> {
  const [{ ledger }, account] = await Promise.all([client.getService(), client.getAccount()]);
  const balances = account.address === null ? null : await client.getBalances();
  const lines = rows({
    Account: `${account.name}, ${account.role}`,
    Service: url,
    Ledger: ledgerName(ledger),
    Wallet: account.address ?? (account.role in FIRST_STEP && "none yet; `fixbond account wallet` proves one"),
    Tokens: balances?.tokens && money(balances.tokens, ledger),
    Credit: balances && money(balances.credit, ledger),
  });
  if (ledger.kind === "chain" && balances && balances.credit !== "0") lines.push("Next: fixbond account withdraw");
  return { lines, json: { ...account, balances, ledger } };
}

export async function proveWallet({ client, url }: Server, options: WalletOptions): Promise<Report> {
  const wallet = await openWallet(openHome(), options);
  const { address } = wallet;
  const [{ ledger }, { name }] = await Promise.all([client.getService(), client.getAccount()]);
  const { message } = await client.getWalletChallenge({ body: { address } });
  checkChallenge(message, { url, name, address });
  const signature = await wallet.signDigest(hashMessage(message).slice(2));
  const account = await client.proveWallet({ body: { address, signature } });
  const needsTokens = ledger.chainId === LOCAL_CHAIN_ID && account.role !== "reviewer";
  const next = needsTokens ? "fixbond account faucet" : FIRST_STEP[account.role];
  return { lines: [`${address} is the wallet of ${name}.`, ...(next ? [`Next: ${next}`] : [])], json: account };
}

export async function faucet({ client }: Server): Promise<Report> {
  const [{ ledger }, balances] = await Promise.all([client.getService(), client.useFaucet()]);
  return {
    lines: [`Your wallet has ${money(balances.tokens, ledger)}, which is worth nothing, and gas.`],
    json: balances,
  };
}

export async function withdraw(server: Server, options: ChainOptions): Promise<Report> {
  const { own, address } = await findSeat(server, options);
  if (own) return withdrawOnChain({ ...own, for: address });
  throw new Refusal("NEEDS_CHAIN", "In shadow mode no money moves, so there is nothing to withdraw.");
}
