import { z } from "zod";
import { bridgeProgram } from "../runner/bridge-program.js";
import { runAlone } from "../runner/run-alone.js";
import type { Tree } from "../tree/tree.js";
import type { BugExample } from "./bug-example.js";
import { type Probed, requireSound } from "./probe.js";
import type { Study } from "./study.js";

const LIMITS = { seconds: 600, memoryMb: 2048 };
const MOST_DATA_FILES = 10;
/** Leaving these out changes nothing that the code does. */
const INERT =
  /(^|\/)(\.[^/]+|docs?|changelog\.d|news)\/|\.(md|rst|pyi|lock|pot?)$|(^|\/)(\.[^/]*|[A-Z_]+(\.\w+)?|py\.typed|pyproject\.toml|setup\.cfg|tox\.ini|requirements[^/]*)$/;

const eventSchema = z.object({
  kind: z.enum(["special-case", "hunk", "unreached", "mutation"]),
  change: z.string(),
  start: z.enum(["base", "reference"]),
  hunk: z.string().nullable(),
  files: z.record(z.string(), z.base64()),
});

export interface WrongFix extends Pick<z.infer<typeof eventSchema>, "kind" | "change" | "hunk"> {
  readonly tree: Tree;
}

export interface Derived {
  /** The most telling come first. */
  readonly fixes: readonly WrongFix[];
  readonly isWhole: boolean;
}

/** Python is parsed in a sandbox, by the task's own interpreter. */
export async function deriveFixes(
  {
    task: { repo },
    reference,
    edited,
    report,
    workplace,
  }: Pick<Study, "task" | "reference" | "edited" | "report" | "workplace">,
  example: BugExample,
  reached: Probed["reached"],
): Promise<Derived> {
  const data = [...edited.base].filter(([path]) => !path.endsWith(".py") && !INERT.test(path) && reference.has(path));
  const called = [...repo].filter(([path]) => example.calls.some((call) => call.path === path));
  const orders = { ...example, report, reached, changesData: data.length > 0 };
  const trees = { base: new Map([...edited.base, ...called]), reference: edited.reference };
  const run = await runAlone(workplace, bridgeProgram("strength.derive", orders, trees), LIMITS, eventSchema);
  requireSound(run);

  const ofCode = run.events.map(({ kind, change, hunk, start, files }): WrongFix => {
    const tree = new Map(start === "base" ? repo : reference);
    for (const [path, content] of Object.entries(files)) {
      tree.set(path, { kind: tree.get(path)?.kind ?? "file", content: Buffer.from(content, "base64") });
    }
    return { kind, change, hunk, tree };
  });
  // Without its only change, the reference is the base.
  const ofData = (edited.reference.size > 1 ? data : []).slice(0, MOST_DATA_FILES).map(([path, entry]): WrongFix => ({
    kind: "hunk",
    change: `the change to ${path} is left out`,
    hunk: path,
    tree: new Map(reference).set(path, entry),
  }));
  const isMutation = ({ kind }: WrongFix): boolean => kind === "mutation";
  const fixes = [...ofCode.filter((fix) => !isMutation(fix)), ...ofData, ...ofCode.filter(isMutation)];
  return { fixes, isWhole: run.ending.kind === "exited" && run.ending.status === 0 };
}
