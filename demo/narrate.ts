import { styleText } from "node:util";

type Style = Parameters<typeof styleText>[0];

const live = process.stdout.isTTY;
const styled = (style: Style, text: string): string =>
  live && !process.env["NO_COLOR"] ? styleText(style, text) : text;

/** The story did not go as it is told. */
export class Surprise extends Error {}

export function chapter(title: string): void {
  console.log(`\n${styled("bold", title)}`);
}

export function say(text: string): void {
  console.log(text.replace(/^/gm, "   ").replace(/ +$/gm, ""));
}

/** Ids and keys are cut short. */
export function showCommand(who: string, words: readonly string[]): void {
  const shown = words.map((word) =>
    word.includes(" ") ? `"${word}"` : word.replace(/^([\w:-]{8})[\w:-]{28,}$/, "$1…"),
  );
  say(styled("dim", `${who}$ ${shown.join(" ")}`));
}

/** Says something that has been checked, or stops the demo. */
export function confirm(claim: string, found: unknown, expected: unknown): void {
  const [is, should] = [found, expected].map((value) => JSON.stringify(value));
  if (is !== should) throw new Surprise(`This is not so: ${claim}\nExpected ${should}, and found ${is}.`);
  say(`${styled("green", "✓")} ${claim}`);
}

/** A line that a terminal rewrites in place. Elsewhere nothing is shown. */
export function ticker(text: string): void {
  if (live) process.stdout.write(`\r\u001b[K${text && `   ${text}`}`);
}
