// Opens the local chain in the folder given, says so, and keeps it open until it is killed.
import { openLocalChain } from "../../services/escrow/local/open-local-chain.js";
import { wallets } from "../support/chain.js";

const keys = { settlementKey: wallets.settlement.address, keyAdmin: wallets.admin.address };
console.log((await openLocalChain(process.argv[2]!, () => keys)).url);
