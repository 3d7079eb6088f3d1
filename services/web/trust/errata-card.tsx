import type { JSX } from "preact";
import type { Client } from "../../client/index.js";
import { ErrataList } from "../errata/errata-list.js";
import { pathTo } from "../frame/paths.js";
import { Paged } from "../session/paged.js";
import { Card, Empty } from "../ui/card.js";

export function ErrataCard({ api }: { api: Client }): JSX.Element {
  return (
    <Card title="Errata" beside={<a href={pathTo("v1/errata/download")}>Download them all</a>}>
      <p class="muted small">
        Each mistake that this service knows it made, signed and journaled, newest first. A receipt is never altered:
        give the download to <a href={pathTo("verify")}>the verifier</a> to see what has been said of one since.
      </p>
      <Paged
        what="the errata"
        read={(query) => api.listErrata({ ...query, limit: 10 })}
        empty={<Empty title="No erratum yet">No rerun, reviewer or operator has found a mistake.</Empty>}
      >
        {(errata) => (
          <ErrataList
            errata={errata}
            more={({ job }) => ({ About: job && <a href={pathTo(`jobs/${job}`)}>Job {job.slice(0, 12)}</a> })}
          />
        )}
      </Paged>
    </Card>
  );
}
