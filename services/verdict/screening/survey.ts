import type { Delegations, Session, SessionResult, TestRunner } from "../runner/test-runner.js";

const MAX_RESTARTS = 10;

/** The sandbox broke, so screening can say nothing of the task. */
export class SandboxFault extends Error {}

/**
 * Runs a session, and goes on past each test that hangs or crashes, so that the tests after it are seen too.
 * Once one of `alike` has done so, the others are not tried: a bug that hangs one usually hangs them all.
 */
export async function survey(
  runner: TestRunner,
  session: Session,
  alike: ReadonlySet<string> = new Set(),
): Promise<SessionResult> {
  let whole = await runOnce(runner, session);
  let latest = whole;
  for (let restart = 0; latest.interrupted !== undefined && restart < MAX_RESTARTS; restart++) {
    const skipAlike = alike.has(latest.interrupted);
    const only = [...latest.collected.keys()].filter((id) => !whole.tests.has(id) && !(skipAlike && alike.has(id)));
    if (only.length === 0) break;
    latest = await runOnce(runner, { ...session, only });
    whole = {
      ...whole,
      tests: new Map([...whole.tests, ...latest.tests]),
      delegations: mergeDelegations([whole.delegations, latest.delegations]),
    };
  }
  return whole;
}

async function runOnce(runner: TestRunner, session: Session): Promise<SessionResult> {
  const result = await runner.run(session);
  if (result.ending === "sandbox_fault") throw new SandboxFault(result.message);
  return result;
}

/** Everything that any of the runs needed, and every value that any of them saw. */
export function mergeDelegations(all: readonly Delegations[]): Delegations {
  const merged = new Map<string, Map<string, readonly string[]>>();
  for (const [need, facts] of all.flatMap((one) => Object.entries(one))) {
    const known = merged.get(need) ?? new Map<string, readonly string[]>();
    for (const [fact, values] of Object.entries(facts)) {
      known.set(fact, [...new Set([...(known.get(fact) ?? []), ...values])].sort());
    }
    merged.set(need, known);
  }
  return Object.fromEntries([...merged].map(([need, facts]) => [need, Object.fromEntries(facts)]));
}
