import type { Generated } from "kysely";
import type {} from "../../gate/records/tables.js";
import type {} from "../../store/database.js";
import type { Role } from "../../wire/scalars.js";

// `session` and `used_by` name a request. By them, its retry after a crash finds what the first attempt did.
declare module "../../store/database.js" {
  interface Tables {
    accounts: { name: string; role: Role; session: string | null; created_at: Date };
    tokens: {
      id: string;
      position: Generated<string>;
      account: string;
      hash: string;
      label: string | null;
      session: string | null;
      created_at: Date;
      expires_at: Date | null;
      revoked_at: Date | null;
    };
    wallet_challenges: { account: string; address: string; message: string; expires_at: Date; used_by: string | null };
  }
}
