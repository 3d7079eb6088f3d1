import { changeRoster, readRoster } from "../../gate/records/people.js";
import { Journal } from "../../journal/journal.js";
import { readAddress } from "../escrow/read-address.js";
import { openHome } from "../home.js";
import { withDatabase } from "../journal/with-database.js";
import { printJson, printLines } from "../output.js";

export async function change(how: "add" | "remove", address: string, { json }: { json?: true }): Promise<void> {
  const reviewer = readAddress(address, "The reviewer");
  const changed = await withDatabase(openHome(), (db) =>
    changeRoster(db, new Journal(db, () => new Date()), { change: how, reviewer, actor: "operator" }),
  );
  if (json) return printJson({ reviewer, changed });
  const words = {
    add: ["is on the roster already", "is now on the roster"],
    remove: ["was not on the roster", "is off the roster"],
  };
  printLines([`${reviewer} ${words[how][Number(changed)]}.`]);
}

export async function list({ json }: { json?: true }): Promise<void> {
  const reviewers = await withDatabase(openHome(), readRoster);
  if (json) printJson({ reviewers });
  else if (reviewers.length > 0) printLines(reviewers);
  else printLines(["The roster is empty. Add a reviewer with `fixbond gate roster add ADDRESS`."], process.stderr);
}
