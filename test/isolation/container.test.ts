import { describe } from "vitest";
import { containerBackEnd } from "./container/back-end.js";
import { commands } from "./container/commands.js";
import { engine } from "./container/engine.js";
import { gvisor } from "./container/gvisor.js";
import { SHORT } from "./suite/back-end.js";
import { conformance } from "./suite/conformance.js";

const opened = conformance(containerBackEnd);

if (!SHORT) {
  describe("the engine", () => engine(opened));
  describe("the commands", () => commands(opened));
  describe("under gVisor", () => gvisor(opened));
}
