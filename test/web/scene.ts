import { randomUUID } from "node:crypto";
import type { Call } from "../../services/escrow/calls.js";
import { testWallet } from "../support/chain.js";
import { startService } from "../support/service.js";
import { openBrowser, signIn } from "./browser.js";
import { injectWallet } from "./wallet.js";

export type Scene = Awaited<ReturnType<typeof openScene>>;

/** One service on the local chain, one browser, and the parties to one job. */
export async function openScene() {
  const service = await startService({ chain: "local" });
  const { url, operator, parts } = service;
  const [agent, reviewer] = [await service.party("agent"), await service.party("reviewer")];
  // The client proves its wallet in the browser.
  await operator.createAccount({ body: { name: "newcomer", role: "client" } });
  const { token } = await operator.issueToken({ account: "newcomer" });
  const client = { token, signer: testWallet("newcomer") };
  const { ledger, root } = await operator.getService();
  const { tab, ...browser } = await openBrowser(url);
  const wallet = await injectWallet(browser.page, client.signer, ledger.rpcUrl!);

  return {
    ...{ service, agent, reviewer, client, root, tab },
    /** The job's id, once the client has posted it. */
    job: "",
    async visitAs(party: typeof client, path: string) {
      const page = await tab();
      Object.assign(wallet, { signer: party.signer, calls: [] });
      await page.goto(path);
      await signIn(page, party.token);
      return { page, wallet };
    },
    sendAsAgent: (call: Call) => parts.escrow.send(agent.signer, call, randomUUID()),
    close: () => browser.close().finally(() => service.stop()),
  };
}
