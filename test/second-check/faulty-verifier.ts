import { join } from "node:path";
import { packageRoot } from "../../sandbox/package-root.js";
import type { Question } from "../../services/gate/second-check/verifier/verifier-process.js";

export const FAULTY = {
  file: join(packageRoot, ".venv/bin/python"),
  args: ["-B", join(packageRoot, "test/second-check/faulty_verifier.py")],
  env: { ...process.env, PYTHONPATH: join(packageRoot, "verifier-py") },
};

/** With the fault "hang", the verifier first writes its process's id to `file`. */
export const withFault = (fault: string, file = ""): Question => ({ kind: "receipt", root: fault, file, id: "" });
