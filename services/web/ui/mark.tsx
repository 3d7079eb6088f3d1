import type { ComponentChildren, JSX } from "preact";

export type Tone = "plain" | "info" | "good" | "bad" | "warn";

/** What a notice or a check shows. */
export interface Toned {
  readonly tone: Tone;
  readonly title: string;
  readonly children?: ComponentChildren;
}

/** A shape for each tone, so that colour is never the only sign. */
const SHAPES: Record<Tone, string> = {
  plain: "M8 12h8",
  info: "M12 11v6M12 7.5v.01",
  good: "m7.5 12.5 3 3 6-6.5",
  bad: "m8.5 8.5 7 7m0-7-7 7",
  warn: "M12 7v6M12 16.5v.01",
};

export function Mark({ tone }: { tone: Tone }): JSX.Element {
  return (
    <svg class={`mark ${tone}`} viewBox="0 0 24 24" aria-hidden="true">
      <circle cx="12" cy="12" r="10.5" />
      <path d={SHAPES[tone]} />
    </svg>
  );
}

export function Badge({ tone, children }: { tone: Tone; children: ComponentChildren }): JSX.Element {
  return <span class={`badge ${tone}`}>{children}</span>;
}
