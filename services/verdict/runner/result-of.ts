import { fileOf, type SessionResult, type TestResult } from "./test-runner.js";

/** What became of a test, or of all tests in a file, also when it never ran. */
export function resultOf(session: SessionResult, id: string): TestResult {
  const { declined, doubted, remarks } = session.shared;
  const own = session.tests.get(id) ?? wholeFile(session, id) ?? notRun(session, id);
  return {
    ...own,
    declined: own.declined || declined,
    doubted: own.doubted || doubted,
    remarks: [...own.remarks, ...remarks],
  };
}

export function ran(session: SessionResult, id: string): boolean {
  return session.tests.has(id) || wholeFile(session, id) !== undefined;
}

function wholeFile(session: SessionResult, id: string): TestResult | undefined {
  if (id.includes("::")) return undefined;
  const inFile = [...session.collected.keys()].filter((test) => fileOf(test) === id);
  const results = inFile.map((test) => session.tests.get(test) ?? notRun(session, test));
  const shown =
    results.find(({ outcome }) => outcome === "failed") ?? results.find(({ outcome }) => outcome === "passed");
  return (
    shown && {
      ...shown,
      id,
      delegated: results.reduce((sum, { delegated }) => sum + delegated, 0),
      doubted: results.some(({ doubted }) => doubted),
    }
  );
}

function notRun(session: SessionResult, id: string): TestResult {
  const file = fileOf(id);
  const cause = [...session.unloaded.values()].find((one) => one.id === file || file.startsWith(`${one.id}/`));
  if (cause !== undefined) return { ...cause, id };
  const stopper = session.tests.get(session.interrupted ?? "");
  const message = stopper ? "It never started." : session.message || "pytest did not find it.";
  // If the judge may have caused the hang or the crash, it may also be why this test never ran.
  return {
    id,
    outcome: "failed",
    delegated: 0,
    declined: stopper?.declined ?? false,
    doubted: false,
    remarks: [],
    message,
  };
}
