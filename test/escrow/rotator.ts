// Rotates the settlement key through the outbox given, a database's URL or a folder. A test kills it on the way.
import { connectChain } from "../../services/escrow/chain/connect-chain.js";
import { openChainEscrow } from "../../services/escrow/chain/open-chain-escrow.js";
import { fileOutbox } from "../../services/escrow/sender/file-outbox.js";
import { postgresOutbox } from "../../services/escrow/sender/postgres-outbox.js";
import { connect } from "../../services/store/connect.js";
import { wallets } from "../support/chain.js";

const [url, deployment, storage, key] = process.argv.slice(2) as [string, string, string, string];
const outbox = storage.startsWith("postgres") ? postgresOutbox(connect(storage)) : fileOutbox(storage);
const escrow = await openChainEscrow(await connectChain(url), JSON.parse(deployment), outbox);
await escrow.send(wallets.admin, { type: "rotateKey", key }, key);
