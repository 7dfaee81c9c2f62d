// The inputs of the options whose values come from the file.
import { useRef, useState } from 'preact/hooks';
import type { ColumnSummary } from '../../api/views/describe-columns.js';
import type { FileDescription } from '../../api/views/describe-file.js';
import { formatList, parseList } from '../../api/views/option-syntax.js';
import type { FormOptions } from '../option-text.js';
import { Chips, Combobox, type InputAttributes, MultiCombobox } from '../ui/combobox.js';
import type { InputRenderer } from '../ui/option-fields.js';
import { FilterPicker } from './filter-picker.js';
import { type Draft, setOptions, setTaxonomyFile } from './state.js';
import { findLister } from './suggestions.js';

interface FilePickerProps {
  attributes: InputAttributes;
  files: readonly File[];
  isMultiple?: boolean;
  onChange(files: File[]): void;
}

export function FilePicker({ attributes, files, isMultiple, onChange }: FilePickerProps) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <div class="picker">
      <button {...attributes} type="button" onClick={() => input.current?.click()}>
        Choose a file…
      </button>
      <input
        ref={input}
        type="file"
        hidden
        multiple={isMultiple}
        onChange={({ currentTarget }) => {
          onChange([...(isMultiple ? files : []), ...(currentTarget.files ?? [])]);
          currentTarget.value = '';
        }}
      />
      <Chips
        values={files.map(({ name }) => name)}
        inputId={attributes.id}
        onRemove={(index) => onChange(files.toSpliced(index, 1))}
      />
    </div>
  );
}

/** Edits `testAfter` as a date and one of the date `columns`. */
function DateSplitPicker(props: {
  attributes: InputAttributes;
  columns: readonly ColumnSummary[];
  value: string;
  onChange(value: string): void;
}) {
  const { attributes, columns, value, onChange } = props;
  const [pendingName, setPendingName] = useState(columns[0].name);
  const [, name = pendingName, date = ''] = /^(.+)=([^=]+)$/s.exec(value) ?? [];
  const setSplit = (nextName: string, nextDate: string) => {
    setPendingName(nextName);
    onChange(nextDate && `${nextName}=${nextDate}`);
  };
  return (
    <div class="picker">
      <input {...attributes} type="date" value={date} onInput={(event) => setSplit(name, event.currentTarget.value)} />
      <select aria-label="Column of dates" value={name} onChange={(event) => setSplit(event.currentTarget.value, date)}>
        {columns.map((column) => (
          <option key={column.name} value={column.name}>
            {column.range ? `${column.name} (${column.range.join(' to ')})` : column.name}
          </option>
        ))}
      </select>
    </div>
  );
}

/** Returns the `renderInput` of `OptionFields` for the file of `draft`. */
export function createPickerRenderer(description: FileDescription, draft: Draft, options: FormOptions): InputRenderer {
  const { columns, layout } = description;
  return (name, spec, attributes) => {
    const value = String(options[name] ?? '');
    const onChange = (text: string) => setOptions({ [name]: text || undefined });
    if (name === 'taxonomy') {
      const files = value && draft.taxonomyFile ? [draft.taxonomyFile] : [];
      return <FilePicker attributes={attributes} files={files} onChange={([file]) => setTaxonomyFile(file)} />;
    }
    if (name === 'filter') return <FilterPicker {...{ attributes, columns, value, onChange }} />;
    const dateColumns = name === 'testAfter' ? columns.filter(({ kind }) => kind === 'date') : [];
    if (dateColumns.length > 0) return <DateSplitPicker {...{ attributes, value, onChange }} columns={dateColumns} />;

    const lister = findLister(name, spec);
    if (!lister) return undefined;
    const inferredNames = value === '' && (name === 'id' || name === 'item') ? layout?.[name] : undefined;
    const pickerProps = {
      attributes: { ...attributes, placeholder: inferredNames ? `${inferredNames.join(', ')} (inferred)` : 'Choose…' },
      listSuggestions: () => lister(description, options),
    };
    if (!spec.isList) return <Combobox {...pickerProps} value={value} onChange={onChange} />;
    return (
      <MultiCombobox {...pickerProps} value={parseList(value)} onChange={(entries) => onChange(formatList(entries))} />
    );
  };
}
