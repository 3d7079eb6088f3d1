import { Refusal } from "../../verdict/diagnostic.js";

export interface Network {
  readonly chainId: number;
  readonly name: string;
  /** The default depth. The block that holds a transaction is its first confirmation. */
  readonly confirmations: number;
  readonly pollMs: number;
}

export const LOCAL_CHAIN_ID = 31337;

const NETWORKS: readonly Network[] = [
  { chainId: LOCAL_CHAIN_ID, name: "Local", confirmations: 1, pollMs: 100 },
  { chainId: 11155111, name: "Sepolia", confirmations: 3, pollMs: 4000 },
  { chainId: 560048, name: "Hoodi", confirmations: 3, pollMs: 4000 },
  { chainId: 84532, name: "Base Sepolia", confirmations: 10, pollMs: 2000 },
  { chainId: 11155420, name: "OP Sepolia", confirmations: 10, pollMs: 2000 },
  { chainId: 421614, name: "Arbitrum Sepolia", confirmations: 80, pollMs: 2000 },
];

/** The contract is unaudited, so it must never hold money that is worth something. */
export function allowedNetwork(chainId: number): Network {
  const network = NETWORKS.find((known) => known.chainId === chainId);
  if (network) return network;
  throw new Refusal(
    "CHAIN_NOT_ALLOWED",
    `Chain ${chainId} is not a known test network, and the contract is unaudited.`,
    {
      hint: `Use one of: ${NETWORKS.map(({ name, chainId }) => `${name} (${chainId})`).join(", ")}.`,
    },
  );
}
