import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";

export function CopyButton({ text, what }: { text: string; what: string }): JSX.Element {
  const [state, setState] = useState<"Copy" | "Copied" | "Cannot copy">("Copy");
  useEffect(() => {
    const timer = setTimeout(() => setState("Copy"), 2000);
    return () => clearTimeout(timer);
  }, [state]);
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setState("Copied");
    } catch {
      setState("Cannot copy");
    }
  };
  return (
    <button type="button" class="quiet" aria-live="polite" onClick={() => void copy()}>
      {state}
      <span class="unseen"> {what}</span>
    </button>
  );
}

/** A digest or an address, shortened. */
export function Hex({ value, what }: { value: string; what: string }): JSX.Element {
  return (
    <span>
      <code title={value}>
        {value.slice(0, 10)}…{value.slice(-6)}
      </code>{" "}
      <CopyButton text={value} what={what} />
    </span>
  );
}
