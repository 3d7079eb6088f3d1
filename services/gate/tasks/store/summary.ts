import { foldersOf } from "../../../verdict/tree/paths.js";
import type { PublicTask, SealedTask } from "../interfaces.js";

type Summary = Omit<PublicTask, "readRepo">;

/** Each member is picked by name, so that no new setting reaches agents by accident. */
export function encodeSummary({ task: { settings, bugReport, repo }, seal }: SealedTask): Buffer {
  const { title, python, requirements, runs, limits } = settings;
  // `repo_tests` may name what only hidden/ has.
  const inRepo = new Set([".", ...repo.keys(), ...foldersOf(repo.keys())]);
  const repoTests = settings.repoTests?.filter((path) => inRepo.has(path));
  const summary = {
    title,
    bugReport: bugReport.toString("base64"),
    settings: { title, python, requirements, repoTests, runs, limits, exclude: [], inputs: [] },
    environment: seal.environment,
    limits: seal.limits,
  };
  return Buffer.from(JSON.stringify(summary));
}

export function decodeSummary(bytes: Buffer): Summary {
  const summary = JSON.parse(bytes.toString()) as Omit<Summary, "bugReport"> & { bugReport: string };
  return { ...summary, bugReport: Buffer.from(summary.bugReport, "base64") };
}
