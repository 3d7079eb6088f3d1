import { Argument, type Command, Option } from "commander";
import { parseDuration } from "../../gate/parse-duration.js";
import { define, remote, withLimit } from "./define.js";

const ROLES = ["client", "agent", "reviewer", "operator", "worker"];

const actions = () => import("../actions/operator.js");

export function registerOperatorCommands(program: Command, account: Command): void {
  define(account, "create", "operator: create an account", "acme --role client")
    .argument("<name>", "of a-z, 0-9, dot, dash and _")
    .addOption(new Option("--role <role>", "what it may do").choices(ROLES).makeOptionMandatory())
    .action(remote(async () => (await actions()).createAccount));
  withLimit(define(account, "list", "operator: list the accounts", "")).action(
    remote(async () => (await actions()).listAccounts),
  );

  const token = program.command("token").description("as the operator: issue and revoke tokens");
  const named = new Argument("<account>", "the account's name");
  define(token, "issue", "print a new token, alone, on standard output", "acme --label laptop --expires-in 90d")
    .addArgument(named)
    .option("--label <text>", "what it is for")
    .option("--expires-in <time>", "such as 12h or 90d (default: never)", parseDuration)
    .action(remote(async () => (await actions()).issueToken));
  withLimit(define(token, "list", "list an account's tokens", "acme"))
    .addArgument(named)
    .action(remote(async () => (await actions()).listTokens));
  define(token, "revoke", "end a token", '"$TOKEN_ID"')
    .argument("<id>", "the token's id, as `list` shows it")
    .action(remote(async () => (await actions()).revokeToken));

  const roster = program.command("roster").description("keep the list of reviewers that a job may name");
  const reviewer = new Argument("<reviewer>", "a wallet's address, or the name of a reviewer who has proved one");
  define(roster, "add", "operator: add a reviewer", '"$REVIEWER"')
    .addArgument(reviewer)
    .action(remote(async () => (await actions()).addReviewer));
  define(roster, "remove", "operator: remove a reviewer from future jobs", '"$REVIEWER"')
    .addArgument(reviewer)
    .action(remote(async () => (await actions()).removeReviewer));
  define(roster, "list", "list the reviewers", "").action(remote(async () => (await actions()).listReviewers));
}
