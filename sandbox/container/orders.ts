import { ALLOWANCES } from "../allowances.js";
import { MEMORY_FILES } from "../bubblewrap/cgroups/memory-record.js";
import { seccompFilter } from "../bubblewrap/seccomp-filter.js";
import type { Program } from "../sandbox.js";
import { variablesFor } from "../surroundings.js";
import type { Engine } from "./engine/connect-engine.js";

/** What a launcher is to do; the twin of launcher/orders.py. */
export function ordersFor(engine: Engine, program: Program & { role: string }, paired: boolean): object {
  return {
    role: program.role,
    paired,
    command: ["/env/bin/python", ...program.args],
    variables: { ...variablesFor(program), PWD: "/repo" },
    seccomp: seccompFilter(engine.architecture, true).toString("hex"),
    inputBytes: program.input.length,
    outputBytes: ALLOWANCES.outputBytes,
    cgroupFiles: Object.values(MEMORY_FILES[engine.cgroupVersion]),
  };
}
