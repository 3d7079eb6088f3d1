import type { JSX } from "preact";
import { Action, type Say } from "../ui/action.js";
import { Card, Facts } from "../ui/card.js";
import { Hex } from "../ui/copy.js";
import { Loaded, useLoad } from "../ui/loaded.js";
import { openWallet, signMessage } from "../wallet/wallet.js";
import { useMoney, useSession } from "./session.js";
import { SignIn } from "./sign-in.js";

/** The next step towards acting: signing in, or proving a wallet. After those, the wallet's balances. */
export function AccountCard({ changesWith }: { changesWith?: string | undefined }): JSX.Element | null {
  const { account } = useSession();
  if (!account) return <SignIn />;
  if (account.role === "operator" || account.role === "worker") return null;
  return (
    <Card title="Your wallet">
      {account.address ? <Balances key={changesWith} address={account.address} /> : <Proof />}
    </Card>
  );
}

function Proof(): JSX.Element {
  const { api, reload } = useSession();
  const prove = async (say: Say): Promise<void> => {
    say("Waiting for your wallet…");
    const wallet = await openWallet();
    const { address } = wallet;
    const { message } = await api.getWalletChallenge({ body: { address } });
    await api.proveWallet({ body: { address, signature: await signMessage(wallet, message) } });
    reload();
  };
  return (
    <Action label="Prove my wallet" primary run={prove}>
      <p class="muted small">Sign one message to show which address is yours. It costs nothing and moves no money.</p>
    </Action>
  );
}

function Balances({ address }: { address: string }): JSX.Element {
  const {
    api,
    service: { ledger },
  } = useSession();
  const money = useMoney();
  const load = useLoad(
    (signal) => api.getBalances({ signal }),
    () => 30_000,
  );
  const withdraw = async (say: Say): Promise<void> => {
    const { sendCall } = await import("../wallet/send-call.js");
    await sendCall(ledger, address, { type: "withdraw", account: address }, say);
    load.reload();
  };
  return (
    <Loaded load={load} what="your balances">
      {({ credit, tokens }) => (
        <>
          <Facts
            of={{
              Address: <Hex value={address} what="your address" />,
              "In the wallet": tokens && money(tokens),
              "Credited to you": money(credit),
            }}
          />
          {ledger.kind === "chain" && credit !== "0" && <Action label={`Withdraw ${money(credit)}`} run={withdraw} />}
          {ledger.rpcUrl !== null && <Action label="Get test tokens" run={() => api.useFaucet().then(load.reload)} />}
        </>
      )}
    </Loaded>
  );
}
