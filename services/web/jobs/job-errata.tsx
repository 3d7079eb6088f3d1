import type { JSX } from "preact";
import type { JobView } from "../../client/index.js";
import { ErrataList } from "../errata/errata-list.js";
import { useSession } from "../session/session.js";
import { Card } from "../ui/card.js";
import { useLoad } from "../ui/loaded.js";
import { Failure } from "../ui/notice.js";

/** The errata about this job, or its whole task. An agent sees the latter before it claims. */
export function JobErrata({ job: { id, terms } }: { job: JobView }): JSX.Element | null {
  const { api } = useSession();
  const { value, error, reload } = useLoad(
    (signal) => api.listErrata({ task: terms.task, limit: 100, signal }),
    () => 30_000,
  );
  const errata = (value?.items ?? []).filter(({ erratum }) => erratum.receipt === null || erratum.job === id);
  if (errata.length === 0 && error === undefined) return null;
  return (
    <Card title="Errata">
      {error !== undefined && <Failure error={error} retry={reload} />}
      <ErrataList errata={errata} />
    </Card>
  );
}
