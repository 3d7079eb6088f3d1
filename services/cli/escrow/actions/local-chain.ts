import { setTimeout as sleep } from "node:timers/promises";
import { Refusal } from "../../../verdict/diagnostic.js";
import { openHome } from "../../home.js";
import { withInterrupt } from "../../interrupt.js";
import { chooseDeployment } from "../deployments.js";
import { firstKeys } from "../first-keys.js";
import { openLocalChain } from "../../../escrow/local/open-local-chain.js";
import { printReport, type Report } from "../report.js";
import { duration, moment, SECONDS_IN } from "../words/quantities.js";

const LONGEST_SKIP = 365 * SECONDS_IN.d;

/** Keeps the local chain answering at its URL until a signal ends the process. */
export function serve(options: { readonly json?: boolean }): Promise<void> {
  const home = openHome();
  return withInterrupt(async (signal) => {
    const local = await openLocalChain(home, () => firstKeys(home), { signal });
    try {
      const { contract, chainId } = await chooseDeployment(home, local.chain, { chain: "local" }, local.deployment);
      const lines = [
        "The local chain runs until Ctrl-C. Parties on this host reach it with:",
        `  export FIXBOND_CHAIN=${local.url}`,
        `  export FIXBOND_CONTRACT=${contract}`,
      ];
      printReport({ lines, json: { url: local.url, chainId, contract } }, options);
      // If another command is the host, a request is what makes this one take over when that one ends.
      for (;;) await sleep(1000, undefined, { signal }).then(() => local.chain.request("eth_chainId"));
    } finally {
      await local.close();
    }
  });
}

export async function skip(seconds: number): Promise<Report> {
  if (seconds > LONGEST_SKIP) throw new Refusal("USAGE", "The clock moves at most 365 days at a time.");
  const home = openHome();
  const local = await openLocalChain(home, () => firstKeys(home));
  try {
    await local.skipTime(seconds);
    const { time } = await local.chain.block("latest");
    const did = `Moved the local chain's clock ahead by ${duration(seconds)}, for all its jobs. It reads ${moment(time)}.`;
    return { lines: [did], json: { seconds, now: time } };
  } finally {
    await local.close();
  }
}
