#!/usr/bin/env node
import { runCompiled } from "./run-compiled.js";

// An agent waits for these two, and loading their 300 modules one by one would take longer than a run of the tests.
if (["check", "screen"].includes(process.argv[2] ?? "")) runCompiled(new URL("judging.cjs", import.meta.url));
else await import("../main.js");
