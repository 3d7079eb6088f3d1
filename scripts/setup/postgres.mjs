import { works } from "../run.mjs";
import { onPath } from "./system-packages.mjs";

// Where services/store/private-server/find-postgres.ts looks. Most distributions keep the server off PATH.
const FOLDERS =
  '"$FIXBOND_POSTGRES_BIN" /usr/lib/postgresql/*/bin /usr/lib/postgresql*/bin /usr/libexec/postgresql* /usr/pgsql-*/bin';

export function postgresInstalled() {
  return onPath("initdb") || works(["sh", "-c", `for f in ${FOLDERS}; do test -x "$f/initdb" && exit; done; exit 1`]);
}
