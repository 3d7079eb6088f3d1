import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { MAX_FILE_BYTES } from "../../../verifier-js/encoding/read-json-file.js";
import { MAX_ERRATA_BYTES } from "../../../verifier-js/format/erratum.js";
import { verifyReceipt } from "../../../verifier-js/index.js";
import { Heading } from "../frame/heading.js";
import { RootCard } from "../root/root-card.js";
import { useRoot } from "../root/use-root.js";
import { Card, Empty } from "../ui/card.js";
import { Field } from "../ui/field.js";
import { FileDrop } from "../ui/file-drop.js";
import { Waiting } from "../ui/loaded.js";
import { Failure } from "../ui/notice.js";
import { Result } from "./result.js";
import { savePage } from "./save-page.js";
import { useFile } from "./use-file.js";

const MAX_PATCH_BYTES = 32 * 2 ** 20;

export function VerifyPage(): JSX.Element {
  const root = useRoot();
  const [file, patch, errata] = [useFile(MAX_FILE_BYTES), useFile(MAX_PATCH_BYTES), useFile(MAX_ERRATA_BYTES)];
  const [pasted, setPasted] = useState("");
  const receipt = file.bytes ?? (pasted.trim() || undefined);
  const result = useMemo(
    () => receipt && verifyReceipt(receipt, { root: root.key ?? "", patch: patch.bytes, errata: errata.bytes }),
    [receipt, root.key, patch.bytes, errata.bytes],
  );
  const error = file.error ?? patch.error ?? errata.error;
  const reading = [file, patch, errata].some(({ name, bytes }) => name !== undefined && !bytes);
  const replaceReceipt = (text: string, chosen?: File): void => {
    setPasted(text);
    file.choose(chosen);
  };

  return (
    <>
      <Heading title="Verify a receipt">
        A receipt is the signed verdict on one patch. Your browser checks it, and nothing leaves this page.
      </Heading>
      <div class="split">
        <div class="stack">
          <Card title="What to check">
            <FileDrop label="Receipt" chosen={file.name} onFile={(chosen) => replaceReceipt("", chosen)} />
            <Field label="Or paste the receipt's text" rows={2} value={pasted} onChange={replaceReceipt} />
            <div class="columns">
              <FileDrop label="Patch (optional)" chosen={patch.name} onFile={patch.choose} />
              <FileDrop label="Errata (optional)" chosen={errata.name} onFile={errata.choose} />
            </div>
            {Object.entries({ patch, errata }).map(
              ([what, { name, choose }]) =>
                name !== undefined && (
                  <p>
                    <button type="button" onClick={() => choose()}>
                      Remove the {what}
                    </button>
                  </p>
                ),
            )}
          </Card>
          {error ? (
            <Failure error={error} />
          ) : reading ? (
            <Waiting>Reading the file…</Waiting>
          ) : result ? (
            <Result result={result} />
          ) : (
            <Empty title="No receipt yet">Give one above to see who signed what, and about which code.</Empty>
          )}
        </div>
        <div class="stack">
          <RootCard root={root} />
          <Card title="Use it offline">
            <p class="muted small">This page is one file. A saved copy keeps the root above, and needs no network.</p>
            <p>
              <button type="button" onClick={() => savePage(root.key)}>
                Save this page
              </button>
            </p>
          </Card>
        </div>
      </div>
    </>
  );
}
