import { Option } from "commander";
import { ISOLATIONS } from "../../../verifier-js/format/isolation.js";

export function isolationOption(): Option {
  return new Option("--isolation <name>", "the weakest sandbox in which a patch may run").choices(ISOLATIONS);
}
