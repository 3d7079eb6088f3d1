import { errataFilter, erratumView, newErratum } from "../erratum.js";
import type { Routes } from "../route.js";
import { pageOf, paging } from "../scalars.js";

export const ERRATUM_ROUTES = {
  listErrata: {
    method: "GET",
    path: "/v1/errata",
    summary: "List the signed errata, newest first",
    roles: "public",
    query: errataFilter.extend(paging),
    response: pageOf(erratumView),
  },
  downloadErrata: {
    method: "GET",
    path: "/v1/errata/download",
    summary: "Download the errata as one file, for `fixbond verify --errata`",
    roles: "public",
    query: errataFilter,
    response: { media: "application/json" },
  },
  addErratum: {
    method: "POST",
    path: "/v1/errata",
    summary: "Sign and publish an erratum in your own words. It cannot be taken back",
    heavy: true,
    roles: ["operator"],
    body: newErratum,
    status: 201,
    response: erratumView,
  },
} as const satisfies Routes;
