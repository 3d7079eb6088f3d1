import type { EnvironmentContext } from "../environment/environment-context.js";
import type { Parts } from "./find-parts.js";

/** What everything that fills one of the microVM's caches is handed. */
export interface MicrovmContext extends EnvironmentContext {
  readonly parts: Parts;
}
