import { HostError } from "../host-error.js";
import type { EnvironmentLock } from "./python-environment.js";
import { RequirementError } from "./requirement-error.js";

const PYTEST = "pytest>=8,<10";

/** A name, then extras, versions and a marker. It leaves no room for an option, a path, a URL or a variable. */
const REQUIREMENT = /^([A-Za-z0-9][\w.-]*) *(\[[\w., -]*\])? *([(<>=!~][\w.*+!<>=~,() ]*)?(;[\w.<>=!~'"() -]+)?$/;
/** uv takes such a name for a file. */
const ARCHIVE = /\.(whl|zip|tar|tgz|tbz|txz|tlz|tar\.\w+)$/i;
const PIN = /^[a-z0-9][\w.-]*==[\w.!+]+$/i;

/** Checks a task's requirements, adds pytest unless they name it, and sorts them. */
export function completeRequirements(requirements: readonly string[]): string[] {
  const given = requirements.map((requirement) => requirement.trim());
  const names = given.map((requirement) => {
    const name = REQUIREMENT.exec(requirement)?.[1];
    if (name !== undefined && !ARCHIVE.test(name) && !requirement.includes(" -")) return name.toLowerCase();
    throw new RequirementError(`${JSON.stringify(requirement)} is not a package name with optional versions.`);
  });
  return [...new Set(names.includes("pytest") ? given : [...given, PYTEST])].sort();
}

/** Reads the output of `uv pip compile --generate-hashes`. */
export function parsePins(text: string): EnvironmentLock["packages"] {
  const lines = text.replaceAll("\\\n", " ").split("\n");
  const packages = lines
    .filter((line) => /^\w/.test(line))
    .map((line) => ({
      requirement: line.replace(/\[.*?\]/, "").split(/[ ;]/)[0] as string,
      hashes: [...new Set(line.match(/(?<=--hash=sha256:)[0-9a-f]{64}/g))].sort(),
    }));
  const loose = packages.find(({ requirement, hashes }) => !PIN.test(requirement) || hashes.length === 0);
  if (loose) {
    const message = `The package index gives no version and SHA-256 digest for ${loose.requirement}.`;
    throw new HostError("INDEX_UNSUITABLE", message, "Use an index that publishes the digests of its files.");
  }
  return packages.sort((a, b) => (a.requirement < b.requirement ? -1 : 1));
}

/** The lines of a requirements file. A lock may come from another host, so it is checked like any input. */
export function pinLines({ packages }: EnvironmentLock): string[] {
  return packages.map(({ requirement, hashes }) => {
    if (!PIN.test(requirement) || hashes.length === 0 || !hashes.every((hash) => /^[0-9a-f]{64}$/.test(hash))) {
      throw new RequirementError(`The lock's entry ${JSON.stringify(requirement)} is not a version with digests.`);
    }
    return [requirement, ...hashes.map((hash) => `--hash=sha256:${hash}`)].join(" ");
  });
}
