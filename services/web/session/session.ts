import { createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Account, Client, ServiceView } from "../../client/index.js";
import { money } from "../words/quantities.js";

export interface Session {
  readonly api: Client;
  readonly service: ServiceView;
  /** When `service.now` was read, by the reader's clock. */
  readonly loadedAt: number;
  /** Undefined until someone signs in. */
  readonly account: Account | undefined;
  readonly signIn: (token: string) => Promise<void>;
  /** Reads the account and the service again. */
  readonly reload: () => void;
}

export const SessionContext = createContext<Session | undefined>(undefined);

export function useSession(): Session {
  return useContext(SessionContext) as Session;
}

export function useMoney(): (amount: string | bigint) => string {
  const { token } = useSession().service.ledger;
  return (amount) => money(amount, token);
}
