import type { Tree } from "../tree/tree.js";
import type { Ini } from "./parse-ini.js";
import { iniOf, textOf, tomlOf } from "./project-files.js";
import { type Literal, setupArguments } from "./setup-script.js";

/** The three files in which a Python project describes itself, parsed. */
export interface Packaging {
  readonly pyproject: unknown;
  readonly setupCfg: Ini;
  readonly setupPy: ReadonlyMap<string, Literal>;
}

export function readPackaging(tree: Tree): Packaging {
  return {
    pyproject: tomlOf(tree, "pyproject.toml"),
    setupCfg: iniOf(tree, "setup.cfg"),
    setupPy: setupArguments(textOf(tree, "setup.py")),
  };
}
