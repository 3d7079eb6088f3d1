import type { ComponentChildren, JSX } from "preact";

interface Props<Row> {
  readonly label: string;
  readonly rows: readonly Row[];
  /** Each heading, and a row's cell under it. The first names the row. */
  readonly columns: Readonly<Record<string, (row: Row) => ComponentChildren>>;
}

export function ListTable<Row>({ label, rows, columns }: Props<Row>): JSX.Element {
  const cells = Object.entries(columns);
  return (
    <table class="list figure" aria-label={label}>
      <thead>
        <tr>
          {cells.map(([heading]) => (
            <th scope="col">{heading}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr>
            {cells.map(([heading, cell], index) =>
              index === 0 ? (
                <th scope="row">{cell(row)}</th>
              ) : (
                <td data-label={heading}>
                  <div>{cell(row)}</div>
                </td>
              ),
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
