// The pages in Chromium, against the real service. The tests follow one job, so they run in this order.
import { afterAll, beforeAll, describe } from "vitest";
import { clientTests } from "./pages/client.js";
import { errataTests } from "./pages/errata.js";
import { journalTests } from "./pages/journal.js";
import { prefixTests } from "./pages/prefix.js";
import { reviewTests } from "./pages/review.js";
import { stateTests } from "./pages/states.js";
import { verifyTests } from "./pages/verify.js";
import { openScene, type Scene } from "./scene.js";

const scene = {} as Scene;
beforeAll(async () => void Object.assign(scene, await openScene()));
afterAll(() => scene.close?.());

describe("on a new service", () => stateTests(scene));
describe("the client", () => clientTests(scene));
describe("the verify page", () => verifyTests(scene));
describe("under a path", () => prefixTests(scene));
describe("the reviewer", () => reviewTests(scene));
describe("errata", () => errataTests(scene));
describe("the journal page", () => journalTests(scene));
