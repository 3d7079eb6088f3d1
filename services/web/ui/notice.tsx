import type { JSX } from "preact";
import { Mark, type Toned } from "./mark.js";
import { Visible } from "./visible.js";

export function Notice({ tone, title, children }: Toned): JSX.Element {
  return (
    <div class={`notice ${tone}`} role={tone === "bad" ? "alert" : "status"}>
      <Mark tone={tone} />
      <div>
        <strong>
          <Visible text={title} prose />
        </strong>
        {children}
      </div>
    </div>
  );
}

/** An error from the API, a wallet or a check, with its hint and code if it has them. */
export function Failure({ error, retry }: { error: unknown; retry?: () => void }): JSX.Element {
  const fields = Object(error) as Record<string, unknown>;
  const { hint, code } = Object(fields.diagnostic ?? fields) as Record<string, unknown>;
  return (
    <Notice tone="bad" title={typeof fields.message === "string" ? fields.message : "Something went wrong."}>
      {typeof hint === "string" && (
        <p>
          <Visible text={hint} prose />
        </p>
      )}
      {typeof code === "string" && <code class="muted">{code}</code>}
      {retry && (
        <button type="button" onClick={retry}>
          Try again
        </button>
      )}
    </Notice>
  );
}
