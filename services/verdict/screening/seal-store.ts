import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { bridgeDigest } from "../../../sandbox/bridge-source.js";
import { packageVersion } from "../../../sandbox/package-root.js";
import { withLock } from "../../../sandbox/with-lock.js";
import type { Host } from "../host.js";
import { strengthBudget } from "../strength/budget.js";
import type { Task } from "../task/task.js";
import { writeWhole } from "../write-whole.js";
import { PASSING_TROUBLE } from "./findings.js";
import { isSeal } from "./is-seal.js";
import { screenTask } from "./screen-task.js";
import { fileDigests, jsonDigest, type Seal } from "./seal.js";

/**
 * Returns the task's seal, screening it only if these exact files have not been screened with this bridge.
 * Of two commands that ask at once, one screens and the other waits for its seal.
 */
export async function sealOf(task: Task, host: Host, { again = false } = {}): Promise<Seal> {
  const { home, sandbox, progress, signal } = host;
  const strengthSeconds = strengthBudget(host);
  const key = jsonDigest([fileDigests(task, "00"), bridgeDigest(), packageVersion, sandbox.description.name]);
  const pointer = join(home, "screenings", key);
  const current = (): Seal | undefined => {
    const seal = again ? undefined : findSeal(home, readIfPresent(pointer) ?? "");
    const isTroubled = seal?.diagnostics.some(({ code }) => PASSING_TROUBLE.includes(code));
    return seal && !isTroubled && isMeasured(seal, strengthSeconds) ? seal : undefined;
  };

  const cached = current();
  if (cached) return cached;
  for (const folder of ["screenings", "seals"]) mkdirSync(join(home, folder), { recursive: true, mode: 0o700 });
  progress.step("Screening the task");
  const screenOnce = async (): Promise<Seal> => {
    const seal = current() ?? (await screenTask(task, host));
    // Seals are never replaced, because receipts name them.
    writeWhole(sealPath(home, jsonDigest(seal)), JSON.stringify(seal), 0o600);
    writeWhole(pointer, jsonDigest(seal), 0o600);
    return seal;
  };
  return withLock(`${pointer}.lock`, screenOnce, signal);
}

/** Whether screening again with this budget would tell no more of the tests' strength. */
function isMeasured({ admitted, files, strength }: Seal, seconds: number): boolean {
  if (seconds === 0 || !admitted || files.reference === null) return true;
  return strength !== undefined && (strength.undecided === 0 || strength.seconds >= seconds);
}

/** Returns the stored seal that has this task digest. One that was damaged counts as absent. */
export function findSeal(home: string, digest: string): Seal | undefined {
  return /^[0-9a-f]{64}$/.test(digest) ? readSeal(sealPath(home, digest), digest) : undefined;
}

/** Returns the seal in a file if it has this task digest. An exported one may come from anyone. */
export function readSeal(path: string, digest: string): Seal | undefined {
  const text = readIfPresent(path) ?? "";
  try {
    const seal = JSON.parse(text) as object;
    return jsonDigest(seal) === digest && isSeal(seal) ? seal : undefined;
  } catch {
    return undefined;
  }
}

function sealPath(home: string, digest: string): string {
  return join(home, "seals", `${digest}.json`);
}

function readIfPresent(path: string): string | undefined {
  try {
    return readFileSync(path, "utf8");
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}
