import { hashMessage } from "viem/utils";
import { type Client, createClient } from "../services/client/index.js";
import { createWallet, readWallet } from "../services/signing/wallets/wallet-store.js";
import { run, type Served } from "./commands.js";
import { showCommand } from "./narrate.js";
import type { Stage } from "./stage.js";

const ROLES = { client: "client", forger: "agent", gambler: "agent", fixer: "agent", reviewer: "reviewer" } as const;

export type Name = keyof typeof ROLES;
export type Cast = Readonly<Record<Name, Party>>;

export interface Party {
  readonly name: Name;
  readonly address: string;
  readonly api: Client;
  /** Shows a command, and runs it with this party's token, wallet and data folder. */
  fixbond<Answer>(...args: string[]): Promise<Answer>;
}

/** Gives each party an account, a proved wallet and test tokens, and puts the reviewer on the roster. */
export async function gatherCast(stage: Stage, { url, root, token: operatorToken }: Served): Promise<Cast> {
  const operator = createClient({ url, token: operatorToken });

  async function enrol(name: Name): Promise<[Name, Party]> {
    await operator.createAccount({ body: { name, role: ROLES[name] } });
    const { token } = await operator.issueToken({ account: name });
    const [home, api] = [stage.path(name), createClient({ url, token })];
    const settings = { FIXBOND_HOME: home, FIXBOND_SERVER: url, FIXBOND_TOKEN: token, FIXBOND_ROOT: root };
    const address = await proveNewWallet(api, home);
    await (name === "reviewer" ? operator.addReviewer({ body: { address } }) : api.useFaucet());
    const fixbond = <Answer>(...args: string[]): Promise<Answer> => {
      showCommand(name, ["fixbond", ...args]);
      return run<Answer>(stage, ["fixbond", ...args], settings);
    };
    return [name, { name, address, api, fixbond }];
  }

  return Object.fromEntries(await Promise.all((Object.keys(ROLES) as Name[]).map(enrol))) as Cast;
}

/** What `fixbond wallet create` and `fixbond account wallet` do, without ten more processes to start. */
async function proveNewWallet(api: Client, home: string): Promise<string> {
  const { address, path } = await createWallet(home, "default");
  const signer = await (await readWallet(home, path)).unlock(() => Promise.resolve(""));
  const { message } = await api.getWalletChallenge({ body: { address } });
  await api.proveWallet({ body: { address, signature: await signer.signDigest(hashMessage(message).slice(2)) } });
  return address;
}
