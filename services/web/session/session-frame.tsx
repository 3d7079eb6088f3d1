import type { ComponentChildren, JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { Frame } from "../frame/frame.js";
import { readStored, writeStored } from "../frame/stored.js";
import { Loaded, useLoad } from "../ui/loaded.js";
import { Badge } from "../ui/mark.js";
import { connect } from "./connect.js";
import { SessionContext } from "./session.js";

/** The frame of a page that can be signed in to. The token lasts as long as the tab. */
export function SessionFrame({ children }: { children: ComponentChildren }): JSX.Element {
  const [token, setToken] = useState(() => readStored("sessionStorage", "token"));
  const keep = (next: string | undefined): void => {
    writeStored("sessionStorage", "token", next);
    setToken(next);
  };
  // The key discards all that the last account loaded.
  return (
    <Signed key={token ?? ""} token={token} keep={keep}>
      {children}
    </Signed>
  );
}

interface Props {
  readonly token: string | undefined;
  readonly keep: (token: string | undefined) => void;
  readonly children: ComponentChildren;
}

function Signed({ token, keep, children }: Props): JSX.Element {
  const api = useMemo(() => connect(token), []);
  const load = useLoad(async (signal) => {
    const [service, account] = await Promise.all([
      api.getService({ signal }),
      token ? api.getAccount({ signal }) : undefined,
    ]);
    return { service, account, loadedAt: Date.now() };
  });
  const signIn = async (text: string): Promise<void> => {
    await connect(text).getAccount();
    keep(text.trim());
  };
  const { service, account } = load.value ?? {};
  const corner = (
    <>
      {service && (
        <Badge tone="plain">{service.ledger.kind === "shadow" ? "Shadow mode" : `${service.ledger.name} chain`}</Badge>
      )}
      {account && <span class="who">{account.name}</span>}
      {token && (
        <button type="button" class="quiet" onClick={() => keep(undefined)}>
          Sign out
        </button>
      )}
    </>
  );
  return (
    <Frame corner={corner}>
      <Loaded load={load} what="the service">
        {(value) => (
          <SessionContext.Provider value={{ ...value, api, signIn, reload: load.reload }}>
            {children}
          </SessionContext.Provider>
        )}
      </Loaded>
    </Frame>
  );
}
