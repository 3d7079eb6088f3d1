import { useRef, useState } from "preact/hooks";
import { Refusal } from "../../verdict/diagnostic.js";

export interface ChosenFile {
  readonly name?: string;
  readonly bytes?: Uint8Array;
  readonly error?: Refusal;
  /** With no file, it forgets the last. */
  readonly choose: (file?: File) => void;
}

/** A file's exact bytes. The verifier does the decoding, as it does for the command. */
export function useFile(maxBytes: number): ChosenFile {
  const [state, setState] = useState<Omit<ChosenFile, "choose">>({});
  const latest = useRef<File | undefined>(undefined);
  const choose = (file?: File): void => {
    latest.current = file;
    if (!file) return setState({});
    const { name } = file;
    const end = (result: typeof state): void => {
      if (latest.current === file) setState({ name, ...result });
    };
    if (file.size > maxBytes) {
      const message = `${name} is larger than ${maxBytes / 2 ** 20} MiB.`;
      return end({ error: new Refusal("INPUT_TOO_LARGE", message, { hint: "Check that this is the right file." }) });
    }
    end({});
    file.arrayBuffer().then(
      (buffer) => end({ bytes: new Uint8Array(buffer) }),
      () =>
        end({
          error: new Refusal("FILE_UNREADABLE", `${name} cannot be read.`, { hint: "Give a file, not a folder." }),
        }),
    );
  };
  return { ...state, choose };
}
