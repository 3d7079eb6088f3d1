/** The command that does what the form would, for a POSIX shell. */
export function decideCommand(job: string, outcome: string, reason: string): string {
  return `fixbond review decide ${job} --outcome ${outcome} --reason '${reason.replaceAll("'", "'\\''")}'`;
}
