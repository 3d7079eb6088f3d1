import { readPolicyFolder, SHIPPED_POLICY } from "../../gate/policy/files/read-policy-folder.js";
import { loadPolicy } from "../../gate/policy/load-policy.js";
import { readRoster } from "../../gate/records/people.js";
import { type Rates, secondCheckRates } from "../../gate/records/second-check-rates.js";
import { serviceAddresses } from "../../signing/keys/service-addresses.js";
import { openHome } from "../home.js";
import { withDatabase } from "../journal/with-database.js";
import { printJson, printLines } from "../output.js";

export async function status({ policy: folder, json }: { policy?: string; json?: true }): Promise<void> {
  const home = openHome();
  const policy = (await loadPolicy(await readPolicyFolder(folder ?? SHIPPED_POLICY))).hash;
  const { settlement: settlementKey, wallet } = await serviceAddresses(home, new Date());
  const [roster, secondCheck] = await withDatabase(home, (db) => Promise.all([readRoster(db), secondCheckRates(db)]));
  if (json) return printJson({ policy, settlementKey, wallet, reviewers: roster.length, secondCheck });
  printLines([
    `Policy          ${policy}`,
    `Settlement key  ${settlementKey}`,
    `Gas wallet      ${wallet}`,
    `Reviewers       ${roster.length}`,
    "",
    row("Second check", ["agree", "disagree", "unsure", "consensus", "uncertainty"]),
    ...Object.entries(secondCheck).map(([channel, rates]) => row(`  ${channel}`, cells(rates))),
  ]);
}

function cells({ agree, disagree, unsure, consensus, uncertainty }: Rates): string[] {
  const percent = (share: number | null): string => (share === null ? "-" : `${(share * 100).toFixed(1)}%`);
  return [`${agree}`, `${disagree}`, `${unsure}`, percent(consensus), percent(uncertainty)];
}

function row(name: string, values: readonly string[]): string {
  return name.padEnd(12) + values.map((value) => value.padStart(13)).join("");
}
