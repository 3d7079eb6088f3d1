import { randomBytes, randomUUID } from "node:crypto";
import { generatePrivateKey, privateKeyToAccount } from "viem/accounts";
import { describe, expect, test } from "vitest";
import { accountHandlers } from "../../services/api/handlers/account-handlers.js";
import { allItems, createClient } from "../../services/client/index.js";
import { openShadowEscrow } from "../../services/escrow/shadow/open-shadow-escrow.js";
import { createAccount } from "../../services/jobs/accounts/accounts.js";
import { authenticate } from "../../services/jobs/accounts/authenticate.js";
import { issueToken } from "../../services/jobs/accounts/tokens.js";
import { proveWallet } from "../../services/jobs/accounts/wallet-proof.js";
import { encodeCursor } from "../../services/jobs/cursor.js";
import type { Role } from "../../services/wire/scalars.js";
import { apiWorld } from "./api.js";

const { parts, account, serve, skip } = await apiWorld();
const { db } = parts;
const newWallet = () => privateKeyToAccount(generatePrivateKey());
const anyone = () => newWallet().address.toLowerCase();
const escrow = await openShadowEscrow(db, () => ({ settlementKey: anyone(), keyAdmin: anyone() }));

async function service() {
  const { url } = await serve(accountHandlers({ ...parts, escrow }), { publicUrl: "https://fixbond.example" });
  const holding = (token: string) => createClient({ url, token });
  const party = async (role: Role) => {
    const { name, token } = await account(role);
    const client = holding(token);
    const sign = async (wallet: ReturnType<typeof newWallet>, address = wallet.address) => {
      const { message } = await client.getWalletChallenge({ body: { address } });
      return { message, body: { address, signature: (await wallet.signMessage({ message })) as string } };
    };
    const prove = async (wallet: ReturnType<typeof newWallet>) => client.proveWallet(await sign(wallet));
    return { name, client, sign, prove };
  };
  return { holding, party, operator: (await party("operator")).client };
}

const refusal = (call: Promise<unknown>) =>
  call.then(
    () => "no refusal",
    ({ status, code }) => `${status} ${code}`,
  );

async function journalOf(name: string) {
  const rows = await db.selectFrom("journal_entries").selectAll().orderBy("index").execute();
  return rows.map(({ entry }) => JSON.parse(entry)).filter((entry) => entry.target_resource === `account:${name}`);
}

describe("accounts and tokens", () => {
  test("a token works until it is revoked, and is stored nowhere", async () => {
    const { operator, holding } = await service();
    const created = await operator.createAccount({ body: { name: "acme", role: "client" } });
    const { token, id } = await operator.issueToken({ account: "acme", body: { label: "SECRET label" } });
    expect(await holding(token).getAccount()).toEqual(created);
    const revoked = await operator.revokeToken({ token: id });
    expect(await refusal(holding(token).getAccount())).toBe("401 TOKEN_REVOKED");
    skip(1);
    expect(await operator.revokeToken({ token: id })).toEqual(revoked);
    expect((await operator.listTokens({ account: "acme" })).items).toEqual([revoked]);

    const entries = await journalOf("acme");
    expect(entries.map((entry) => entry.action_type)).toEqual(["account.create", "token.issue", "token.revoke"]);
    expect(JSON.stringify(entries)).not.toMatch(/SECRET|fxb_/);
    for (const table of ["tokens", "idempotency_keys"] as const) {
      const rows = await db.selectFrom(table).selectAll().execute();
      expect(rows.flatMap(Object.values).join()).not.toContain(token.slice(4));
    }
  });

  test("a token expires on the second", async () => {
    const { operator, holding } = await service();
    const { token } = await operator.issueToken({ account: (await account("agent")).name, body: { expiresIn: 60 } });
    skip(59);
    expect((await holding(token).getAccount()).role).toBe("agent");
    skip(1);
    expect(await refusal(holding(token).getAccount())).toBe("401 TOKEN_EXPIRED");
  });

  test("tokens that are checked together each get their own account", async () => {
    const accounts = await Promise.all((["agent", "client", "operator"] as const).map(account));
    const holders = await Promise.all([...accounts, ...accounts].map(({ token }) => authenticate(parts, token)));
    expect(holders.map(({ name }) => name)).toEqual([...accounts, ...accounts].map(({ name }) => name));
  });

  test("names that are taken, reserved or unknown are refused", async () => {
    const { operator } = await service();
    const create = (name: string) => refusal(operator.createAccount({ body: { name, role: "agent" } }));
    expect(await create((await account("agent")).name)).toBe("409 ACCOUNT_EXISTS");
    expect([await create("operator"), await create("service")]).toEqual(Array(2).fill("422 ACCOUNT_NAME_INVALID"));
    expect(await create("operator-for:0x")).toBe("400 REQUEST_INVALID");
    expect(await refusal(operator.issueToken({ account: "nobody" }))).toBe("404 ACCOUNT_NOT_FOUND");
    expect(await refusal(operator.revokeToken({ token: "0" }))).toBe("404 TOKEN_NOT_FOUND");
  });

  test("a request that is performed again after a crash leaves one account and one good token", async () => {
    const by = { name: "admin", session: randomUUID() };
    const create = () => createAccount(parts, { name: "again", role: "agent" }, by);
    expect(await create()).toEqual(await create());
    const [lost, delivered] = [await issueToken(parts, "again", {}, by), await issueToken(parts, "again", {}, by)];
    await expect(authenticate(parts, lost.token)).rejects.toThrow("revoked");
    expect((await authenticate(parts, delivered.token)).name).toBe("again");
  });

  test("pages hold each item once, and a forged cursor is refused", async () => {
    const { operator } = await service();
    const { name, id } = await account("agent");
    const ids = [id, (await issueToken(parts, name)).id, (await issueToken(parts, name)).id];
    const [tokens, accounts] = [[] as string[], [] as string[]];
    for await (const token of allItems(operator.listTokens, { account: name, limit: 2 })) tokens.push(token.id);
    for await (const each of allItems(operator.listAccounts, { limit: 3 })) accounts.push(each.name);
    expect(tokens).toEqual(ids.reverse());
    expect(accounts).toEqual((await operator.listAccounts({ limit: 100 })).items.map((each) => each.name));
    for (const cursor of ["", "!", encodeCursor("\0"), encodeCursor(1e30)]) {
      expect(await refusal(operator.listAccounts({ cursor }))).toBe("400 CURSOR_INVALID");
      expect(await refusal(operator.listTokens({ account: name, cursor }))).toBe("400 CURSOR_INVALID");
    }
  });

  test("the roster takes an address in any case", async () => {
    const { operator } = await service();
    const { address } = newWallet();
    expect(await operator.addReviewer({ body: { address } })).toEqual({ reviewers: [address.toLowerCase()] });
    expect(await operator.removeReviewer({ address })).toEqual({ reviewers: [] });
  });
});

describe("a wallet", () => {
  test("is proved once, by a signature that names the service and the account", async () => {
    const { name, client, sign } = await (await service()).party("agent");
    expect(await refusal(client.getBalances())).toBe("409 WALLET_NOT_PROVED");
    const { message, body } = await sign(newWallet());
    expect(message).toContain(`Service: https://fixbond.example\nAccount: ${name}\n`);
    expect((await client.proveWallet({ body })).address).toBe(body.address.toLowerCase());
    expect(await client.getBalances()).toEqual({ credit: "0", tokens: null, gas: null });
    expect(await refusal(client.proveWallet({ body }))).toBe("409 CHALLENGE_NOT_OPEN");

    const { session_id: session, parameters } = (await journalOf(name)).at(-1);
    expect(parameters).toEqual({ address: body.address.toLowerCase() });
    const retry = proveWallet(parts, { name, role: "agent", address: null, session }, { ...body, ...parameters });
    await expect(retry).resolves.toBeUndefined();
  });

  test("is not proved by another's signature, another account's challenge, or too late", async () => {
    const { party } = await service();
    const [owner, other, wallet] = [await party("client"), await party("client"), newWallet()];
    const forged = await other.sign(newWallet(), wallet.address);
    const honest = await owner.sign(wallet);
    for (const signature of [forged.body.signature, honest.body.signature, "", "0x12", "00".repeat(65)]) {
      expect(await refusal(other.client.proveWallet({ body: { ...forged.body, signature } }))).toBe(
        "422 SIGNATURE_INVALID",
      );
    }
    skip(600);
    expect(await refusal(owner.client.proveWallet(honest))).toBe("409 CHALLENGE_NOT_OPEN");
  });

  test("may sign without 0x, and count v from 0", async () => {
    const { client, sign } = await (await service()).party("reviewer");
    const { address, signature } = (await sign(newWallet())).body;
    const bare = signature.slice(2, -2) + (signature.endsWith("1b") ? "00" : "01");
    expect((await client.proveWallet({ body: { address, signature: bare } })).address).toBe(address.toLowerCase());
  });

  test("has one account, even if two prove it at once", async () => {
    const { party } = await service();
    const [parties, wallet] = [[await party("client"), await party("agent")], newWallet()];
    const results = await Promise.all(parties.map(({ prove }) => refusal(prove(wallet))));
    expect(results.sort()).toEqual(["409 WALLET_TAKEN", "no refusal"]);
  });

  test("cannot be changed while it is a party to a live job", async () => {
    const { prove } = await (await service()).party("agent");
    const [first, second] = [newWallet(), newWallet()];
    const agent = (await prove(first)).address;
    const [id, at] = [randomBytes(32).toString("hex"), new Date()];
    await db.insertInto("ledger_cursors").values({ ledger: "test", time: 0 }).execute();
    const terms = {
      ledger: "test",
      terms: "{}",
      signature: "",
      task: id,
      client: anyone(),
      reviewer: anyone(),
      public: true,
    };
    const life = {
      state: "claimed",
      agent,
      created_at: at,
      changed_at: at,
      key_revoked: false,
      disputed: false,
    } as const;
    await db
      .insertInto("jobs")
      .values({ id, ...terms, ...life })
      .execute();
    expect([await refusal(prove(second)), await refusal(prove(first))]).toEqual(["409 WALLET_IN_USE", "no refusal"]);
    await db.updateTable("jobs").set({ state: "settled" }).execute();
    expect((await prove(second)).address).toBe(second.address.toLowerCase());
  });
});
