import type { JSX } from "preact";
import { useId } from "preact/hooks";

interface Props {
  readonly label: string;
  readonly value: string;
  readonly onChange: (value: string) => void;
  readonly help?: string;
  /** With these, it is a menu: each value, and its words. */
  readonly options?: readonly (readonly [string, string])[];
  /** With these, it takes several lines. */
  readonly rows?: number;
  readonly secret?: boolean;
  readonly required?: boolean;
}

export function Field({ label, value, onChange, help, options, rows, secret, required }: Props): JSX.Element {
  const id = useId();
  const change = ({ currentTarget }: { currentTarget: { value: string } }): void => onChange(currentTarget.value);
  const shared = { id, value, required, "aria-describedby": help && `${id}-help` };
  // Some browsers send what they spell-check to a server.
  const typed = { ...shared, onInput: change, spellcheck: false, autocomplete: "off" };
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {options ? (
        <select {...shared} onChange={change}>
          {options.map(([option, words]) => (
            <option value={option}>{words}</option>
          ))}
        </select>
      ) : rows ? (
        <textarea {...typed} rows={rows} />
      ) : secret ? (
        <input {...typed} type="password" />
      ) : (
        <input {...typed} type="text" autocapitalize="off" />
      )}
      {help && (
        <span id={`${id}-help`} class="muted small">
          {help}
        </span>
      )}
    </div>
  );
}
