import { flockPath } from "./lock-file.js";

// It is text and not a file, because the server's user may have no right to read the package.
// The signal is repeated because a server that has only just started ignores it.
const SCRIPT = `flock=$1; shift
"$@" 4>&- & server=$!
{ "$flock" -x 4 && while kill -INT "$server" 2>/dev/null; do sleep 1 4>&-; done; } 3<&- 5>&- & watcher=$!
wait "$server"
kill "$watcher" 2>/dev/null`;

/**
 * Wraps the server's command in a shell that stops it if its users all die without doing so.
 * Descriptor 4 must be the lock that the users share, and 5 the lock that shows the server to be running.
 */
export function withKeeper(server: readonly string[]): string[] {
  return ["/bin/sh", "-c", SCRIPT, "fixbond-database", flockPath(), ...server];
}
