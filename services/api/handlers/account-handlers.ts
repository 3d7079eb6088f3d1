import { changeRoster, readRoster } from "../../gate/records/people.js";
import { createAccount, listAccounts, requireAccount } from "../../jobs/accounts/accounts.js";
import type { AccountParts } from "../../jobs/accounts/record-change.js";
import { issueToken, listTokens, revokeToken } from "../../jobs/accounts/tokens.js";
import { challengeWallet, proveWallet } from "../../jobs/accounts/wallet-proof.js";
import { walletOf } from "../../jobs/accounts/wallet-of.js";
import type { Parts } from "../../jobs/parts.js";
import type { ACCOUNT_ROUTES } from "../../wire/routes/account-routes.js";
import type { Handlers } from "../handlers.js";

export function accountHandlers(parts: AccountParts & Pick<Parts, "escrow">): Handlers<typeof ACCOUNT_ROUTES> {
  const { db, journal, escrow } = parts;
  const getRoster = async (): Promise<{ reviewers: string[] }> => ({ reviewers: await readRoster(db) });
  const change = (how: "add" | "remove", address: string, actor: string): ReturnType<typeof getRoster> =>
    changeRoster(db, journal, { change: how, reviewer: address.toLowerCase(), actor }).then(getRoster);
  return {
    getAccount: ({ caller }) => requireAccount(db, caller.name),
    getWalletChallenge: ({ caller, body, publicUrl }) =>
      challengeWallet(parts, caller, { address: body.address.toLowerCase(), service: publicUrl }),
    async proveWallet({ caller, body }) {
      await proveWallet(parts, caller, { ...body, address: body.address.toLowerCase() });
      return requireAccount(db, caller.name);
    },
    getBalances: async ({ caller }) => escrow.balances(walletOf(caller)),

    createAccount: ({ caller, body }) => createAccount(parts, body, caller),
    listAccounts: ({ query }) => listAccounts(db, query),
    issueToken: ({ caller, params, body }) => issueToken(parts, params.account, body, caller),
    listTokens: ({ params, query }) => listTokens(db, params.account, query),
    revokeToken: ({ caller, params }) => revokeToken(parts, params.token, caller),

    getRoster,
    addReviewer: ({ caller, body }) => change("add", body.address, caller.name),
    removeReviewer: ({ caller, params }) => change("remove", params.address, caller.name),
  };
}
