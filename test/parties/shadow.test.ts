import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openEscrow } from "../../services/cli/escrow/open-escrow.js";
import { wallets } from "../support/chain.js";
import { testDatabase } from "../support/database.js";
import { codeOf, Desk, jsonOf, textOf } from "./desk.js";
import { Operator, PATCH } from "./operator.js";

const { client, agent, stranger } = wallets;

test("a job in shadow mode ends in invoice lines", async () => {
  const { db, url } = await testDatabase();
  const desk = await Desk.open({ FIXBOND_CHAIN: "shadow", DATABASE_URL: url });
  onTestFinished(() => desk.remove());
  const operator = await Operator.at(desk, (await openEscrow(desk.home, { chain: "shadow" }, { db })).escrow);
  const offer = await operator.offer();

  const funded = textOf(await desk.built("escrow", "fund", offer.path, "--wallet", "client", "--label", "=1+1, café"));
  expect(funded).toContain(`${client.address} pledged the bounty of 100 USD. In shadow mode no money moves.`);
  expect((await desk.as("client", "fund", offer.path)).repeat).toBe(true);
  await desk.as("agent", "claim", offer.id);
  await desk.as("agent", "submit", offer.id, PATCH);
  await operator.judge(offer, "INCONCLUSIVE");
  expect(textOf(await desk.run("escrow", "status", offer.id))).toContain("held, because the verdict is INCONCLUSIVE");
  expect(await desk.refused("client", "decide", offer.id, "refund", "--reason", "Mine.")).toBe("WRONG_CALLER");
  const decide = ["decide", offer.id, "pay", "--reason", "The fix is right."];
  expect(jsonOf(await desk.built("escrow", ...decide, "--wallet", "reviewer", "--json")).job.outcome).toBe("pay");
  expect((await desk.as("reviewer", ...decide)).repeat).toBe(true);

  expect((await desk.as("agent", "status")).balances).toEqual({ credit: "107000000", tokens: null, gas: null });
  expect(textOf(await desk.run("escrow", "withdraw", "--wallet", "agent"))).toContain("107 USD");
  expect(await desk.refused("agent", "withdraw")).toBe("NOTHING_TO_WITHDRAW");
  expect(await desk.refused("agent", "faucet")).toBe("NEEDS_CHAIN");
  expect(await desk.refused("agent", "status", "--contract", stranger.address)).toBe("WRONG_LEDGER");

  const csv = textOf(await desk.built("escrow", "invoices"));
  const [, bounty, deposit, end] = csv.split("\r\n");
  expect(bounty).toMatch(/^"'=1\+1, café",1,/);
  expect(bounty).toContain(`,${offer.id},pay,bounty,${client.address},${agent.address},100,100,USD`);
  expect([deposit?.endsWith(",7,0,USD"), end]).toEqual([true, ""]);

  const invoices = (...args: string[]) => desk.run("escrow", "invoices", "--json", ...args);
  const out = join(desk.home, "invoices.csv");
  expect(jsonOf(await invoices("--out", out, "--since", "2020-01-01")).count).toBe(2);
  expect(readFileSync(out, "utf8")).toBe(csv);
  expect(jsonOf(await invoices("--account", client.address)).lines).toMatchObject([{ item: "bounty" }]);
  expect(jsonOf(await invoices("--until", "2020-01-01T00:00:00Z")).lines).toEqual([]);
  expect(codeOf(await invoices("--out", join(desk.home, "wallets/agent.json")))).toBe("OUT_EXISTS");
  expect(codeOf(await invoices("--out", join(desk.home, "missing/invoices.csv")))).toBe("OUT_UNWRITABLE");
});
