import type { JSX } from "preact";
import type { TaskView } from "../../client/index.js";
import { Diff } from "../review/diff.js";
import { CopyButton } from "../ui/copy.js";
import { Inline } from "../ui/inline.js";

type Props = Required<Pick<NonNullable<TaskView["screening"]>, "survivors">>;

/** The fixes that screening derived and that pass every test. */
export function Survivors({ survivors }: Props): JSX.Element {
  const items = survivors.map(({ change, evidence, patch }) => (
    <details>
      <summary>
        {evidence ? "A wrong fix passes: " : "Passes, and may be right: "}
        <Inline text={change} />
      </summary>
      <div class="stack tight">
        <p>
          <Inline text={evidence ?? "No input was found that shows it wrong, so it does not count."} />
        </p>
        {patch && (
          <div>
            <Diff text={patch} />
            <CopyButton text={patch} what="this fix as a patch" />
          </div>
        )}
      </div>
    </details>
  ));
  return <>{items}</>;
}
