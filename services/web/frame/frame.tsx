import type { ComponentChildren, JSX } from "preact";
import { pathTo, placeInPath } from "./paths.js";

const PAGES = ["Jobs", "Tasks", "Review", "Verify", "Journal", "Trust"];

/** A saved copy of a page has no service to link to. */
export const IS_SAVED = location.protocol === "file:";

export function Frame({ corner, children }: { corner?: ComponentChildren; children: ComponentChildren }): JSX.Element {
  return (
    <>
      <header class="masthead">
        <a class="skip" href="#content">
          Skip to the content
        </a>
        <div class="page-width">
          <span class="brand">
            <svg width="24" height="24" aria-hidden="true">
              <rect width="24" height="24" rx="6" />
              <path d="m6.5 12.5 4 4 7-8.5" />
            </svg>
            fixbond
          </span>
          {!IS_SAVED && <nav aria-label="Pages">{PAGES.map(pageLink)}</nav>}
          <div class="corner row">{corner}</div>
        </div>
      </header>
      <main id="content" class="page-width stack" tabIndex={-1}>
        {children}
      </main>
      <footer>
        <p class="page-width">fixbond is escrow for bug fixes. It is unaudited, and takes only test tokens.</p>
      </footer>
    </>
  );
}

function pageLink(name: string): JSX.Element {
  const path = name.toLowerCase();
  return (
    <a href={pathTo(path)} aria-current={placeInPath().page === path ? "page" : undefined}>
      {name}
    </a>
  );
}
