import type { Program } from "../../../sandbox/sandbox.js";
import type { Tree } from "../tree/tree.js";

/** Runs `fixbond_bridge.NAME`. The input is what `fixbond_bridge.bundle` reads. */
export function bridgeProgram(name: string, orders: object, trees: Readonly<Record<string, Tree>>): Program {
  const lists = Object.entries(trees).map(([tree, files]) => [
    tree,
    [...files].map(([path, { kind, content }]) => [path, kind, content.length]),
  ]);
  const header = Buffer.from(`${JSON.stringify({ orders, trees: lists })}\n`);
  const contents = Object.values(trees).flatMap((files) => [...files.values()].map(({ content }) => content));
  const module = `fixbond_bridge.${name}`;
  // In one process, the repo is laid out before anything is imported.
  const preload = name === "judge" || name === "subject" ? { preload: `${module}.__main__` } : {};
  return { args: ["-m", module], input: Buffer.concat([header, ...contents]), ...preload };
}
