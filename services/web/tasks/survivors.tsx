import type { JSX } from "preact";
import type { TaskView } from "../../client/index.js";
import { Diff } from "../review/diff.js";
import { CopyButton } from "../ui/copy.js";
import { Visible } from "../ui/visible.js";

type Props = Required<Pick<NonNullable<TaskView["screening"]>, "survivors">>;

/** The fixes that screening derived and that pass every test. */
export function Survivors({ survivors }: Props): JSX.Element {
  const items = survivors.map(({ change, evidence, patch }) => (
    <details>
      <summary>
        {evidence ? "A wrong fix passes: " : "Passes, and may be right: "}
        <Visible text={change} prose />
      </summary>
      <p>
        <Visible text={evidence ?? "No input was found that shows it wrong, so it does not count."} prose />
      </p>
      {patch && (
        <>
          <Diff text={patch} />
          <CopyButton text={patch} what="this fix as a patch" />
        </>
      )}
    </details>
  ));
  return <>{items}</>;
}
