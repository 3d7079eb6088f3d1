import type { ComponentChildren, JSX } from "preact";

interface Props {
  readonly title: string;
  readonly beside?: ComponentChildren;
  readonly children: ComponentChildren;
}

export function Card({ title, beside, children }: Props): JSX.Element {
  return (
    <section class="card stack tight" aria-label={title}>
      <div class="row apart">
        <h2>{title}</h2>
        {beside}
      </div>
      {children}
    </section>
  );
}

export function Empty({ title, children }: Omit<Props, "beside">): JSX.Element {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <p class="muted">{children}</p>
    </div>
  );
}

/** Labelled values, leaving out those with none. */
export function Facts({ of }: { of: Readonly<Record<string, ComponentChildren>> }): JSX.Element {
  return (
    <dl class="facts">
      {Object.entries(of).map(([label, value]) =>
        value ? (
          <>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </>
        ) : null,
      )}
    </dl>
  );
}
