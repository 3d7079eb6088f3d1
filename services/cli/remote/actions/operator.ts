import { type Account, allItems } from "../../../client/index.js";
import { Refusal } from "../../../verdict/diagnostic.js";
import { readAddress } from "../../escrow/read-address.js";
import type { Report } from "../../escrow/report.js";
import { printLines } from "../../output.js";
import { listing, type ListOptions } from "../listing.js";
import type { Server } from "../open-server.js";

export async function createAccount(
  { client }: Server,
  name: string,
  { role }: Pick<Account, "role">,
): Promise<Report> {
  const account = await client.createAccount({ body: { name, role } });
  return { lines: [`Created the ${role} account ${name}.`, `Next: fixbond token issue ${name}`], json: account };
}

export function listAccounts({ client }: Server, options: ListOptions): Promise<Report> {
  return listing((page) => client.listAccounts(page), options, {
    columns: { NAME: ({ name }) => name, ROLE: ({ role }) => role, WALLET: ({ address }) => address },
    empty: "There are no accounts. `fixbond account create` makes one.",
  });
}

export async function issueToken(
  { client }: Server,
  account: string,
  { label, expiresIn, json }: { label?: string; expiresIn?: number; json?: true },
): Promise<Report> {
  const issued = await client.issueToken({ account, body: { label, expiresIn } });
  const note = `Issued the token ${issued.id} to ${account}, who sets it as FIXBOND_TOKEN. It is not shown again.`;
  if (!json) printLines([note], process.stderr);
  return { lines: [issued.token], json: issued };
}

export function listTokens({ client }: Server, account: string, options: ListOptions): Promise<Report> {
  return listing((page) => client.listTokens({ ...page, account }), options, {
    columns: {
      ID: ({ id }) => id,
      ISSUED: ({ createdAt }) => createdAt,
      EXPIRES: ({ expiresAt }) => expiresAt,
      REVOKED: ({ revokedAt }) => revokedAt,
      LABEL: ({ label }) => label,
    },
    empty: `${account} has no tokens. \`fixbond token issue\` makes one.`,
  });
}

export async function revokeToken({ client }: Server, id: string): Promise<Report> {
  // A whole token must not go into a URL, which proxies log.
  if (!/^[0-9a-z]{1,64}$/.test(id)) {
    throw new Refusal("USAGE", "That is not a token's id.", { hint: "`fixbond token list ACCOUNT` shows the ids." });
  }
  const token = await client.revokeToken({ token: id });
  return { lines: [`Revoked the token ${token.id} of ${token.account}.`], json: token };
}

export async function addReviewer(server: Server, reviewer: string): Promise<Report> {
  const address = await addressOf(server, reviewer);
  return { lines: [`${address} is on the roster.`], json: await server.client.addReviewer({ body: { address } }) };
}

export async function removeReviewer(server: Server, reviewer: string): Promise<Report> {
  const address = await addressOf(server, reviewer);
  const json = await server.client.removeReviewer({ address });
  return { lines: [`${address} is off the roster. Jobs that name it keep it as their reviewer.`], json };
}

export async function listReviewers({ client }: Server): Promise<Report> {
  const json = await client.getRoster();
  const empty = "The roster is empty, so no job can be opened. `fixbond roster add` adds a reviewer.";
  return { lines: json.reviewers.length > 0 ? json.reviewers : [empty], json };
}

async function addressOf({ client }: Server, reviewer: string): Promise<string> {
  if (/^\s*0x/i.test(reviewer)) return readAddress(reviewer, "The reviewer");
  for await (const { name, role, address } of allItems(client.listAccounts, { limit: 100 })) {
    if (name === reviewer && role === "reviewer" && address !== null) return address;
  }
  throw new Refusal("REVIEWER_UNKNOWN", "No reviewer's account of that name has proved a wallet.", {
    hint: "The reviewer runs `fixbond account wallet`. Or give the address.",
  });
}
