import { describe } from "vitest";
import { containerBackEnd } from "./container/back-end.js";
import { SHORT } from "./suite/back-end.js";
import { conformance } from "./suite/conformance.js";

const opened = conformance(containerBackEnd);

if (!SHORT) {
  // They load the whole service, which the short run has no time for.
  const { engine } = await import("./container/engine.js");
  const { commands } = await import("./container/commands.js");
  const { gvisor } = await import("./container/gvisor.js");
  describe("the engine", () => engine(opened));
  describe("the commands", () => commands(opened));
  describe("under gVisor", () => gvisor(opened));
}
