import type { Progress } from "../verdict/progress.js";
import { printable } from "./output.js";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const CLEAR_LINE = "\r\u001b[K";

export interface OpenProgress extends Progress {
  close(): void;
}

/** Shows progress on standard error: one live line on a terminal, and a line for each step elsewhere. */
export function openProgress(stream: NodeJS.WriteStream = process.stderr): OpenProgress {
  if (!stream.isTTY || process.env.TERM === "dumb") {
    return {
      step: (text) => void stream.write(`${printable(text)}\n`),
      count: () => undefined,
      close: () => undefined,
    };
  }
  const started = Date.now();
  let [step, counted, frame] = ["", "", 0];
  const draw = (): void => {
    if (step === "") return;
    const line = `${SPINNER[frame++ % SPINNER.length]} ${step}${counted} (${Math.floor((Date.now() - started) / 1000)} s)`;
    stream.write(CLEAR_LINE + line.slice(0, (stream.columns || 80) - 1));
  };
  // Unreferenced, so that it never keeps the process alive.
  const timer = setInterval(draw, 100).unref();
  return {
    step(text) {
      [step, counted] = [printable(text).replace(/\s+/g, " "), ""];
      draw();
    },
    count(done, total) {
      counted = `: ${done} of ${total} tests`;
    },
    close() {
      clearInterval(timer);
      if (step !== "") stream.write(CLEAR_LINE);
      step = "";
    },
  };
}
