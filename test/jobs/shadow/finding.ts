import { expect, test } from "vitest";
import { isInvited } from "../../../services/escrow/invitations.js";
import { refusalOf } from "../../gate/world.js";
import { wallets } from "../../support/chain.js";
import { client, operator, reviewer } from "../job-world.js";
import type { Scene } from "./moves.js";

export function findingTests(w: Scene): void {
  test("an invited job is only for those invited, its parties and the operator, and an unfunded one for its client", async () => {
    const [guest, other] = [await w.newAgent(), await w.newAgent()];
    const invited = [`0x${guest.address!.slice(2).toUpperCase()}`, wallets.agent.address, wallets.admin.address];
    const { id, terms } = await w.open({ invited });
    const everyone = { operator, client, reviewer, guest, other, nobody: undefined };
    async function finders(state: string): Promise<string> {
      const names: string[] = [];
      for (const [name, caller] of Object.entries(everyone)) {
        const reads = [await refusalOf(w.ask(caller, "getJob", id)), await refusalOf(w.ask(caller, "getTimeline", id))];
        const found = (await w.listed(caller, { state })).includes(id);
        expect(reads).toEqual(Array(2).fill(found ? "no failure" : "JOB_NOT_FOUND"));
        if (found) names.push(name);
      }
      return names.join(" ");
    }
    expect(await finders("unfunded")).toBe("operator client");
    expect((await w.ask(client, "fundJob", id)).invited).toEqual(invited.map((one) => one.toLowerCase()).sort());
    expect(await finders("open")).toBe("operator client reviewer guest");
    for (const name of ["claimJob", "downloadJob", "followJob", "getReceipt"] as const) {
      expect(await refusalOf(w.ask(other, name, id))).toBe("JOB_NOT_FOUND");
    }
    const { proof, invited: shown } = await w.view(id, guest);
    expect([isInvited(terms.invited, guest.address!, proof!), shown]).toEqual([true, undefined]);
    await w.ask(guest, "claimJob", id);
    expect([await w.listed(guest, { mine: "true" }), await w.listed(other, { mine: "true" })]).toEqual([[id], []]);
    expect(await refusalOf(w.listed(undefined, { mine: "true" }))).toBe("TOKEN_MISSING");
    expect(await w.listed(guest)).not.toContain(id);
  });

  test("pages hold each job once, newest first, while more are opened", async () => {
    const all = await w.listed(client, { mine: "true" });
    const paged: string[] = [];
    for (let cursor: string | null | undefined; cursor !== null; await w.open()) {
      const page = await w.ask(client, "listJobs", undefined, { query: { mine: "true", limit: 4, cursor } });
      paged.push(...page.items.map(({ id }) => id));
      cursor = page.next;
    }
    expect([paged, paged.length > 4]).toEqual([all, true]);
    expect(await refusalOf(w.listed(client, { cursor: "Ii0xIg" }))).toBe("CURSOR_INVALID");
  });

  test("a server on another ledger neither shows nor drives this one's jobs", async () => {
    const { id } = await w.open();
    const ledger = { ...w.escrow.ledger, chainId: 31337 };
    const events = async () => ({ events: [], cursor: "start", more: false });
    const on = w.server({ escrow: { ...w.escrow, ledger, events, now: async () => 2 ** 40 } });
    await w.drive(on);
    expect(await refusalOf(w.ask(operator, "getJob", id, { on }))).toBe("JOB_NOT_FOUND");
    expect((await w.ask(operator, "listJobs", undefined, { on, query: { mine: "true" } })).items).toEqual([]);
    expect((await w.view(id)).state).toBe("unfunded");
  });
}
