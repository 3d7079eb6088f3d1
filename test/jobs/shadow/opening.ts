import { expect, test } from "vitest";
import { changeRoster } from "../../../services/gate/records/people.js";
import type { Caller } from "../../../services/jobs/caller.js";
import { refusalOf } from "../../gate/world.js";
import { wallets } from "../../support/chain.js";
import { client, operator, reviewer } from "../job-world.js";
import type { Scene } from "./moves.js";

const DAY = 86_400;

export function openingTests(w: Scene): void {
  test("fills in what the client leaves out", async () => {
    const { terms, now } = await w.ask(client, "openJob", undefined, { body: { task: w.upload, bounty: "999" } });
    expect(terms).toMatchObject({ deposit: "0", bond: "99", reviewer: reviewer.address, fundBy: now + 7 * DAY });
    expect(terms).toMatchObject({ submitWindow: DAY, verdictWindow: DAY, disputeWindow: 3 * DAY });
  });

  test.each([
    ["TASK_NOT_FOUND", { task: "00000000-0000-4000-8000-000000000000" }],
    ["ZERO_BOUNTY", { bounty: "0" }],
    ["BOND_ABOVE_BOUNTY", { bond: "1001" }],
    ["AMOUNT_TOO_LARGE", { deposit: `${2n ** 128n}` }],
    ["NOBODY_INVITED", { invited: [] }],
    ["REVIEWER_UNFIT", { reviewer: wallets.stranger.address }],
    ["NO_REVIEWER", { invited: [wallets.reviewer.address] }],
  ])("refuses with %s", async (code, body) => {
    expect(await refusalOf(w.open(body))).toBe(code);
  });

  test("says so if the time to fund runs out before the terms are signed", async () => {
    w.hooks.beforeReading = () => w.skip(1);
    expect(await refusalOf(w.open({ fundWithin: 1 })).finally(w.reset)).toBe("FUNDING_TIME_TOO_SHORT");
  });

  test("can be taken back before it is funded, by its client alone", async () => {
    const { id } = await w.open();
    expect(await refusalOf(w.ask(operator, "cancelJob", id))).toBe("WRONG_CALLER");
    for (let time = 0; time < 2; time++) expect((await w.ask(client, "cancelJob", id)).state).toBe("lapsed");
    expect(await w.timeline(id)).toBe("created lapsed");
  });

  test("needs the task's owner and a wallet, and never names the client as reviewer", async () => {
    const body = { task: w.upload, bounty: "5" };
    const opening = (caller: Caller) => refusalOf(w.ask(caller, "openJob", undefined, { body }));
    expect(await opening({ ...client, name: "other" })).toBe("TASK_NOT_FOUND");
    expect(await opening({ ...client, address: null })).toBe("WALLET_NOT_PROVED");
    await changeRoster(w.db, w.journal, { change: "add", reviewer: client.address!, actor: "operator" });
    expect(await refusalOf(w.open({ reviewer: client.address }))).toBe("REVIEWER_UNFIT");
    expect(await refusalOf(w.open({ invited: [reviewer.address] }))).toBe("NO_REVIEWER");
  });
}
