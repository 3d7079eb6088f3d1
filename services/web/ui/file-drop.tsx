import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Visible } from "./visible.js";

interface Props {
  readonly label: string;
  /** The chosen file's name. */
  readonly chosen?: string | undefined;
  readonly onFile: (file: File) => void;
}

export function FileDrop({ label, chosen, onFile }: Props): JSX.Element {
  const [over, setOver] = useState(false);
  const take = (files: FileList | null | undefined): void => {
    setOver(false);
    if (files?.[0]) onFile(files[0]);
  };
  return (
    <label
      class={over ? "drop over" : "drop"}
      onDragOver={() => setOver(true)}
      onDragLeave={() => setOver(false)}
      onDrop={({ dataTransfer }) => take(dataTransfer?.files)}
    >
      <strong>{label}</strong>
      <span class="muted small">{chosen ? <Visible text={chosen} /> : "Drop it here, or choose a file"}</span>
      <input
        type="file"
        class="unseen"
        onChange={({ currentTarget }) => {
          take(currentTarget.files);
          // Or choosing the same file again, once it is mended, would do nothing.
          currentTarget.value = "";
        }}
      />
    </label>
  );
}
