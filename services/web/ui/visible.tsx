import type { JSX } from "preact";
import { reveal } from "../words/reveal.js";

/** Someone else's text, with nothing hidden in it. */
export function Visible({ text, prose = false }: { text: string; prose?: boolean }): JSX.Element {
  const pieces = reveal(text, prose).map((piece) =>
    typeof piece === "string" ? (
      piece
    ) : (
      <span class="control" title="An invisible character">
        {piece.codePoint}
      </span>
    ),
  );
  return prose ? <bdi>{pieces}</bdi> : <>{pieces}</>;
}
