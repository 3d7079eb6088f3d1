import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import type { Role } from "../../wire/scalars.js";
import { Heading } from "../frame/heading.js";
import { Action } from "../ui/action.js";
import { Card } from "../ui/card.js";
import { Field } from "../ui/field.js";
import { Notice } from "../ui/notice.js";
import { useSession } from "./session.js";

export function SignIn(): JSX.Element {
  const { signIn } = useSession();
  const [token, setToken] = useState("");
  return (
    <Card title="Sign in">
      <Action label="Sign in" primary run={() => signIn(token)}>
        <Field
          label="API token"
          help="The operator issues it. Only this tab keeps it."
          value={token}
          onChange={setToken}
          secret
          required
        />
      </Action>
    </Card>
  );
}

interface Props {
  readonly roles: readonly [Role, ...Role[]];
  readonly title: string;
  readonly children: ComponentChildren;
}

/** Asks others to sign in. The API is what enforces the roles. */
export function OnlyFor({ roles, title, children }: Props): JSX.Element {
  const { account } = useSession();
  if (account && roles.includes(account.role)) return <>{children}</>;
  return (
    <>
      <Heading title={title}>Sign in as a {roles[0]} to use this page.</Heading>
      <div class="stack narrow">
        {account && (
          <Notice tone="info" title={`You are signed in as ${account.name}, whose role is ${account.role}.`} />
        )}
        <SignIn />
      </div>
    </>
  );
}
