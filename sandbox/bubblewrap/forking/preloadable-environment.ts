import { buildEnvironment } from "../../environment/build-environment.js";
import type { PythonEnvironment } from "../../environment/python-environment.js";

/** pytest, and all that one of its releases imports as it loads. */
const PYTEST_PACKAGES = new Set([
  ...["pytest", "pluggy", "iniconfig", "packaging", "pygments"],
  ...["exceptiongroup", "tomli", "typing-extensions", "attrs", "py"],
]);

/**
 * The environment's pytest at the same versions, and no other package. A zygote is less confined than a program and
 * outlasts its runs, so no wheel that a client can choose may run in one, not even through a .pth file.
 */
export async function preloadableEnvironment(
  environment: PythonEnvironment,
  home: string,
  signal: AbortSignal | undefined,
): Promise<PythonEnvironment> {
  const { lock } = environment;
  const packages = lock.packages.filter(({ requirement }) => PYTEST_PACKAGES.has(requirement.split("==")[0] ?? ""));
  if (packages.length === lock.packages.length) return environment;
  return buildEnvironment({ home, lock: { ...lock, packages }, signal });
}
