/** The service's own root, which a proxy may have put under a path. A page says how far up from it that is. */
const BASE = new URL(
  document.querySelector('meta[name="fixbond-base"]')?.getAttribute("content") ?? "./",
  location.href,
);

export const SERVICE_URL = BASE.href;

/** The address of a page, such as `jobs/ID`. */
export function pathTo(page: string): string {
  return BASE.pathname + page;
}

/** This page's name, and the id that may follow it. */
export function placeInPath(): { page: string | undefined; id: string | undefined } {
  const [page, id] = location.pathname.slice(BASE.pathname.length).split("/");
  return { page, id: id || undefined };
}
