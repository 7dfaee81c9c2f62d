import { useState } from 'preact/hooks';
import type { ColumnSummary } from '../../api/views/describe-columns.js';
import {
  type FilterTest,
  formatFilterTest,
  formatList,
  parseFilterTest,
  parseList,
} from '../../api/views/option-syntax.js';
import { Combobox, type InputAttributes, MultiCombobox } from '../ui/combobox.js';
import { suggestColumn } from './suggestions.js';

type Operator = FilterTest['operator'];

const LABEL_OPERATORS = { '=': 'is', '!=': 'is not' };
const TIME_OPERATORS = { '>=': 'is from', '<=': 'is until', '>': 'is after', '<': 'is before', ...LABEL_OPERATORS };
const OPERATORS: Record<ColumnSummary['kind'], Partial<Record<Operator, string>>> = {
  label: LABEL_OPERATORS,
  number: { '>=': 'is at least', '<=': 'is at most', '>': 'is above', '<': 'is below', ...LABEL_OPERATORS },
  date: TIME_OPERATORS,
  time: TIME_OPERATORS,
  datePart: { ...LABEL_OPERATORS, '>=': 'is from', '<=': 'is until' },
};
const EMPTY_TEST: FilterTest = { column: '', operator: '=', operands: [] };

const isEquality = (operator: Operator) => operator === '=' || operator === '!=';

/** Returns the text of `filter` for the tests that are complete. */
const formatFilter = (tests: readonly FilterTest[]): string =>
  formatList(tests.filter(({ column, operands }) => column !== '' && operands.length > 0).map(formatFilterTest));

interface TestProps {
  attributes: InputAttributes;
  columns: readonly ColumnSummary[];
  test: FilterTest;
  onChange(test: FilterTest): void;
}

function OperandInput({ attributes: { id }, columns, test, onChange }: TestProps) {
  const { kind = 'label', values = [], range } = columns.find(({ name }) => name === test.column) ?? {};
  const attributes = { id: `${id}-value`, 'aria-label': `Value of ${test.column}` };
  const setOperand = (operand: string) => onChange({ ...test, operands: operand === '' ? [] : [operand] });
  const [operand = ''] = test.operands;
  if (kind !== 'label' && kind !== 'datePart') {
    return (
      <input
        {...attributes}
        type={kind}
        step={kind === 'number' ? 'any' : undefined}
        placeholder={range?.join(' to ')}
        value={operand}
        onInput={(event) => setOperand(event.currentTarget.value)}
      />
    );
  }
  const pickerProps = { attributes: { ...attributes, placeholder: 'Choose…' }, listSuggestions: () => values };
  if (!isEquality(test.operator)) return <Combobox {...pickerProps} value={operand} onChange={setOperand} />;
  return (
    <MultiCombobox
      {...pickerProps}
      value={test.operands}
      onChange={(operands) =>
        onChange({ ...test, operands: operands.some((text) => text.includes('|')) ? operands.slice(-1) : operands })
      }
    />
  );
}

function TestInputs(props: TestProps & { onRemove(): void }) {
  const { attributes, columns, test, onChange } = props;
  const getOperators = (column: string) => OPERATORS[columns.find(({ name }) => name === column)?.kind ?? 'label'];
  return (
    <div class="filter-test">
      <Combobox
        attributes={{ ...attributes, placeholder: 'Choose a column…' }}
        listSuggestions={() => columns.map(suggestColumn)}
        value={test.column}
        onChange={(column) =>
          onChange({ column, operator: Object.keys(getOperators(column))[0] as Operator, operands: [] })
        }
      />
      {test.column !== '' && (
        <>
          <select
            aria-label={`Test of ${test.column}`}
            value={test.operator}
            onChange={(event) => {
              const operator = event.currentTarget.value as Operator;
              onChange({ ...test, operator, operands: test.operands.slice(0, isEquality(operator) ? undefined : 1) });
            }}
          >
            {Object.entries(getOperators(test.column)).map(([operator, text]) => (
              <option key={operator} value={operator}>
                {text}
              </option>
            ))}
          </select>
          <OperandInput {...props} />
          <button
            type="button"
            class="quiet"
            aria-label={`Remove the filter on ${test.column}`}
            onClick={props.onRemove}
          >
            Remove
          </button>
        </>
      )}
    </div>
  );
}

interface FilterPickerProps extends Pick<TestProps, 'attributes' | 'columns'> {
  value: string;
  onChange(value: string): void;
}

/** Edits `filter` as rows of a column, an operator and values. The last row is always empty, and adds a test. */
export function FilterPicker({ attributes, columns, value, onChange }: FilterPickerProps) {
  // Incomplete tests have no text, so the edited rows are kept for as long as they agree with `value`.
  const [editedTests, setEditedTests] = useState<readonly FilterTest[]>([]);
  const tests = formatFilter(editedTests) === value ? editedTests : parseList(value).map(parseFilterTest);
  const setTests = (nextTests: readonly FilterTest[]) => {
    setEditedTests(nextTests.filter(({ column }) => column !== ''));
    onChange(formatFilter(nextTests));
  };
  const getId = (index: number) => (index === 0 ? attributes.id : `${attributes.id}-${index}`);
  return (
    <div class="picker">
      {[...tests, EMPTY_TEST].map((test, index) => (
        <TestInputs
          key={index}
          attributes={index === 0 ? attributes : { id: getId(index), 'aria-label': `Column of filter ${index + 1}` }}
          columns={columns}
          test={test}
          onChange={(changed) => setTests(tests.toSpliced(index, 1, changed))}
          onRemove={() => {
            document.getElementById(getId(index))?.focus();
            setTests(tests.toSpliced(index, 1));
          }}
        />
      ))}
    </div>
  );
}
