// Opens the local chain in the folder given, says so, and keeps it open until it is killed.
import { openLocalChain } from "../../services/escrow/local/open-local-chain.js";
import { TEST_KEYS } from "../support/chain.js";

console.log((await openLocalChain(process.argv[2]!, () => TEST_KEYS)).url);
