// The job routes and duties in shadow mode. The tests share one ledger and its clock, so they run in this order.
import { afterAll, beforeAll, describe } from "vitest";
import { openJobWorld } from "./job-world.js";
import { errataTests } from "./shadow/errata.js";
import { eventTests } from "./shadow/event.js";
import { faultTests } from "./shadow/fault.js";
import { findingTests } from "./shadow/finding.js";
import { movesIn, type Scene } from "./shadow/moves.js";
import { openingTests } from "./shadow/opening.js";
import { serviceTests } from "./shadow/service.js";
import { timeTests } from "./shadow/time.js";

const w = {} as Scene;
beforeAll(async () => void Object.assign(w, await openJobWorld("shadow"), movesIn(w)));
afterAll(() => w.close?.());

describe("a job through the service", () => serviceTests(w));
describe("opening a job", () => openingTests(w));
describe("who finds a job", () => findingTests(w));
describe("time", () => timeTests(w));
describe("several servers, and faults", () => faultTests(w));
describe("an event stream", () => eventTests(w));
describe("errata", () => errataTests(w));
