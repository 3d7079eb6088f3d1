import { type ComponentChild, render } from "preact";
import "../styles/index.css";
import { placeInPath } from "./paths.js";

export function mount(page: ComponentChild): void {
  // A file that misses its drop zone would otherwise replace the page.
  for (const type of ["dragover", "drop"] as const) {
    addEventListener(type, (event) => event.dataTransfer?.types.includes("Files") && event.preventDefault());
  }
  render(page, document.getElementById("app") as HTMLElement);
}

/** What follows the page's name in the address, as the `ID` of `/jobs/ID`. */
export function idInPath(): string | undefined {
  return placeInPath().id;
}
