import type { ComponentChildren, JSX } from "preact";
import { useCallback, useEffect, useRef, useState } from "preact/hooks";
import { Failure } from "./notice.js";

export interface Load<T> {
  /** It stays while a reload runs, and if that fails. */
  readonly value?: T | undefined;
  readonly error?: unknown;
  readonly reload: () => void;
}

/** Loads on mounting, on `reload`, and `everyMs` after each answer while the tab shows. Only the last request counts. */
export function useLoad<T>(
  read: (signal: AbortSignal) => Promise<T>,
  everyMs?: (value?: T) => number | undefined,
): Load<T> {
  const [state, setState] = useState<Omit<Load<T>, "reload">>({});
  const [round, setRound] = useState(0);
  const reload = useCallback(() => setRound((last) => last + 1), []);
  const last = useRef<T | undefined>(undefined);

  useEffect(() => {
    const stopping = new AbortController();
    const { signal } = stopping;
    let timer: number | undefined;
    const whenShown = (): void =>
      document.hidden ? document.addEventListener("visibilitychange", reload, { once: true, signal }) : reload();
    const end = (next: typeof state): void => {
      if (signal.aborted) return;
      setState(next);
      last.current = next.value;
      const wait = everyMs?.(next.value);
      if (wait !== undefined) timer = window.setTimeout(whenShown, wait);
    };
    read(signal).then(
      (value) => end({ value }),
      (error: unknown) => end({ value: last.current, error }),
    );
    return () => {
      stopping.abort();
      clearTimeout(timer);
    };
  }, [round]);
  return { ...state, reload };
}

export function Waiting({ children }: { children: ComponentChildren }): JSX.Element {
  return (
    <p class="waiting" role="status">
      {children}
    </p>
  );
}

interface Props<T> {
  readonly load: Load<T>;
  readonly what: string;
  readonly children: (value: T) => ComponentChildren;
}

/** The loading and error states around a value. */
export function Loaded<T>({ load: { value, error, reload }, what, children }: Props<T>): JSX.Element {
  return (
    <>
      {error !== undefined && <Failure error={error} retry={reload} />}
      {value !== undefined ? children(value) : error === undefined && <Waiting>Loading {what}…</Waiting>}
    </>
  );
}
