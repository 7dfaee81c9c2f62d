import type { Preview } from '../../api/views/describe-file.js';
import { pluralize } from '../../core/text.js';
import { Facts, getLoadFacts, Notes } from '../ui/facts.js';
import { type Column, Table } from '../ui/table.js';

function createPreviewColumns({ load, columns, rows }: Preview): Column<string[]>[] {
  if (!columns)
    return [{ heading: load?.shape === 'rules' ? 'Rule' : 'Basket', getValue: ([text]) => text || '(empty)' }];
  return columns.slice(0, rows[0]?.length).map(({ name, kind }, columnIndex) => ({
    heading: name,
    header: (
      <>
        {name}
        <span class="kind">{kind === 'numeric' ? 'numbers' : 'categories'}</span>
      </>
    ),
    getValue: (row) => row[columnIndex] || '–',
  }));
}

/** Displays a file's detected shape, its load notes and its first rows. */
export function FilePreview({ preview }: { preview: Preview }) {
  const columns = createPreviewColumns(preview);
  const hiddenColumnCount = (preview.columns?.length ?? 0) - columns.length;
  return (
    <div class="preview stack">
      {preview.load && <Facts facts={getLoadFacts(preview.load)} />}
      <Notes notes={preview.load?.diagnostics ?? []} />
      <Table label="The first rows" columns={columns} rows={preview.rows} />
      {hiddenColumnCount > 0 && <p class="caption">And {pluralize(hiddenColumnCount, 'more column')}.</p>}
    </div>
  );
}
