import type { ComponentChildren, JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import { Waiting } from "./loaded.js";
import { Failure } from "./notice.js";

/** Tells the reader which step is under way. */
export type Say = (step: string) => void;

interface Props {
  readonly label: string;
  readonly run: (say: Say) => Promise<unknown> | undefined;
  readonly primary?: boolean;
  /** The form's fields. */
  readonly children?: ComponentChildren;
}

/** A form with one button. It runs once at a time, and shows its progress and its failure. */
export function Action({ label, run, primary, children }: Props): JSX.Element {
  const [step, setStep] = useState<string>();
  const [error, setError] = useState<unknown>();
  const running = useRef(false);
  const submit = async (event: Event): Promise<void> => {
    event.preventDefault();
    if (running.current) return;
    running.current = true;
    setError(undefined);
    setStep("Working…");
    try {
      await run(setStep);
    } catch (failure) {
      setError(failure);
    }
    running.current = false;
    setStep(undefined);
  };
  return (
    <form class="stack tight" onSubmit={(event) => void submit(event)}>
      {children}
      <div class="row">
        <button class={primary ? "primary" : undefined} aria-disabled={step !== undefined}>
          {label}
        </button>
        {step !== undefined && <Waiting>{step}</Waiting>}
      </div>
      {error !== undefined && <Failure error={error} />}
    </form>
  );
}
