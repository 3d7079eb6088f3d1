import type { Routes } from "../route.js";

export const WORKER_ROUTES = {} as const satisfies Routes;
