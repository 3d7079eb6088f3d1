import { z } from "zod";
import type { Routes } from "../route.js";
import { accountName, address, instant, money, pageOf, paging, role, ROLES, text } from "../scalars.js";

const account = z.object({ name: accountName, role, address: address.nullable(), createdAt: instant });
export type Account = z.infer<typeof account>;

const token = z.object({
  id: z.string(),
  account: accountName,
  label: z.string().nullable(),
  createdAt: instant,
  expiresAt: instant.nullable(),
  revokedAt: instant.nullable(),
});
export type Token = z.infer<typeof token>;

const roster = z.object({ reviewers: z.array(address) });

const parties = ["client", "agent", "reviewer"] as const;
const operator = ["operator"] as const;
const named = z.object({ account: accountName });

export const ACCOUNT_ROUTES = {
  getAccount: { method: "GET", path: "/v1/account", summary: "Read your account", roles: ROLES, response: account },
  getWalletChallenge: {
    method: "POST",
    path: "/v1/account/wallet/challenge",
    summary: "Get a message for your wallet to sign",
    roles: parties,
    body: z.strictObject({ address }),
    response: z.object({ message: z.string(), expiresAt: instant }),
  },
  proveWallet: {
    method: "POST",
    path: "/v1/account/wallet",
    summary: "Prove your wallet, by its EIP-191 signature of that",
    roles: parties,
    body: z.strictObject({ address, signature: z.string().max(8194) }),
    response: account,
  },
  getBalances: {
    method: "GET",
    path: "/v1/account/balances",
    summary: "Read your wallet's balances",
    roles: parties,
    response: z.object({ credit: money, tokens: money.nullable(), gas: money.nullable() }),
  },

  createAccount: {
    method: "POST",
    path: "/v1/accounts",
    summary: "Create an account",
    roles: operator,
    body: z.strictObject({ name: accountName, role }),
    status: 201,
    response: account,
  },
  listAccounts: {
    method: "GET",
    path: "/v1/accounts",
    summary: "List the accounts",
    roles: operator,
    query: z.object(paging),
    response: pageOf(account),
  },
  issueToken: {
    method: "POST",
    path: "/v1/accounts/:account/tokens",
    summary: "Issue a token. It is shown only once",
    body: z.strictObject({ label: text(200).optional(), expiresIn: z.int().min(1).max(315_360_000).optional() }),
    roles: operator,
    params: named,
    status: 201,
    response: token.extend({ token: z.string() }),
  },
  listTokens: {
    method: "GET",
    path: "/v1/accounts/:account/tokens",
    summary: "List an account's tokens",
    roles: operator,
    params: named,
    query: z.object(paging),
    response: pageOf(token),
  },
  revokeToken: {
    method: "DELETE",
    path: "/v1/tokens/:token",
    summary: "Revoke a token, by its id",
    roles: operator,
    params: z.object({ token: z.string().regex(/^[0-9a-z]{1,64}$/) }),
    response: token,
  },

  getRoster: { method: "GET", path: "/v1/roster", summary: "List the reviewers", roles: "public", response: roster },
  addReviewer: {
    method: "POST",
    path: "/v1/roster",
    summary: "Add a reviewer to the roster",
    roles: operator,
    body: z.strictObject({ address }),
    response: roster,
  },
  removeReviewer: {
    method: "DELETE",
    path: "/v1/roster/:address",
    summary: "Remove a reviewer",
    roles: operator,
    params: z.object({ address }),
    response: roster,
  },
} as const satisfies Routes;
