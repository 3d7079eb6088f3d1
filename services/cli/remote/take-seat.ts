import type { ServiceView } from "../../client/index.js";
import { LOCAL_CHAIN_ID } from "../../escrow/chain/networks.js";
import { Refusal } from "../../verdict/diagnostic.js";
import { readAddress } from "../escrow/read-address.js";
import { asParty, type Party, type PartyOptions } from "../escrow/with-escrow.js";
import { mismatch } from "./checks/check-job.js";
import { isLoopback, type Server } from "./open-server.js";
import { ownWallet, type OwnWalletOptions, provedAddress, requireAddress } from "./own-wallet.js";

export interface ChainOptions extends OwnWalletOptions {
  readonly chain?: string | undefined;
  readonly contract?: string | undefined;
}

/** The service and the caller's address there. `party` is absent in shadow mode, where the service makes each call. */
export interface Seat {
  readonly server: Server;
  readonly service: ServiceView;
  readonly address: string;
  readonly party?: Party;
}

/** `own` names the chain and the wallet with which the account sends its transactions. */
export async function findSeat(server: Server, options: ChainOptions): Promise<Seat & { readonly own?: PartyOptions }> {
  const [service, account] = await Promise.all([server.client.getService(), server.client.getAccount()]);
  const { ledger } = service;
  const address = provedAddress(account);
  const chain = options.chain?.trim() || undefined;
  if (chain !== undefined && (chain === "shadow") !== (ledger.kind === "shadow")) {
    throw wrongLedger(`The service settles ${ledger.kind === "shadow" ? "in shadow mode" : `on ${ledger.name}`}.`);
  }
  if (options.contract && readAddress(options.contract, "--contract") !== ledger.contract) {
    throw wrongLedger(`The service's contract is ${ledger.contract}.`);
  }
  if (ledger.kind === "shadow") return { server, service, address };

  const endpoint = chain === undefined || chain === "local" ? localEndpoint(server, ledger) : chain;
  const own = { chain: endpoint, contract: ledger.contract, ...(await ownWallet(address, options)) };
  return { server, service, address, own };
}

/** On a chain this opens the account's own wallet, and checks that the ledger is as the service describes it. */
export async function takeSeat<T>(server: Server, options: ChainOptions, use: (seat: Seat) => Promise<T>): Promise<T> {
  const { own, ...seat } = await findSeat(server, options);
  if (!own) return use(seat);
  const { ledger } = seat.service;
  return asParty(own, (party) => {
    requireAddress(party.wallet, seat.address);
    const { chainId, token } = party.escrow.ledger;
    if (chainId !== ledger.chainId) throw wrongLedger(`The service is on chain ${ledger.chainId}, not ${chainId}.`);
    // With other decimals, an amount would be read as far more than the user meant.
    if ((["address", "symbol", "decimals"] as const).some((name) => token[name] !== ledger.token[name])) {
      throw mismatch("The contract's token is not the one that the service describes.");
    }
    return use({ ...seat, party });
  });
}

/** A service may point only at its own host: its word must not aim this process at anything else. */
function localEndpoint(server: Server, { chainId, name, rpcUrl }: ServiceView["ledger"]): string {
  if (chainId === LOCAL_CHAIN_ID && rpcUrl !== null && URL.canParse(rpcUrl)) {
    const sameHost = new URL(rpcUrl).hostname === new URL(server.url).hostname;
    if (sameHost || (isLoopback(rpcUrl) && isLoopback(server.url))) return rpcUrl;
  }
  throw new Refusal(
    "CHAIN_NEEDED",
    `The service settles on ${name} (chain ${chainId}), where you send your own transactions.`,
    {
      hint: "Give an RPC URL for that chain with --chain or FIXBOND_CHAIN.",
    },
  );
}

function wrongLedger(message: string): Refusal {
  return new Refusal("WRONG_LEDGER", message, { hint: "Check --chain and --contract, and their variables." });
}
