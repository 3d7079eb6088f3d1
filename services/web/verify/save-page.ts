import { saveFile } from "../frame/save-file.js";
import { ROOT_SLOT } from "../root/use-root.js";

/** Saves this page as it came, with the root that is pinned now, and without anything that the reader gave it. */
export function savePage(root: string | undefined): void {
  const page = document.documentElement.cloneNode(true) as HTMLElement;
  page.querySelector("#app")?.replaceChildren();
  page.querySelector(ROOT_SLOT)?.setAttribute("content", root ?? "");
  saveFile("fixbond-verify.html", `<!doctype html>\n${page.outerHTML}\n`);
}
