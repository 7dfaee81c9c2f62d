import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';
import { allMeasures } from '../../api/views/formatting.js';
import type { OptionSpec } from '../../core/options.js';
import { type FormOptions, formatOptionLabel } from '../option-text.js';
import type { InputAttributes } from './combobox.js';
import type { Choices } from './controls.js';

/** Returns the input of an option, or undefined for the default input of its spec. */
export type InputRenderer = (
  name: string,
  spec: OptionSpec<unknown>,
  attributes: InputAttributes,
) => JSX.Element | undefined;

interface OptionFieldsProps {
  specs: object;
  values: FormOptions;
  onChange(name: string, value: FormOptions[string]): void;
  renderInput?: InputRenderer;
  /** Further fields. */
  children?: ComponentChildren;
}

export const catalogChoices: Choices = allMeasures.map(({ id, name }) => [id, name]);

/** An empty field means undefined, so the empty string is entered as in a shell. */
const EMPTY_VALUE = "''";

function isValidValue(spec: OptionSpec<unknown>, value: unknown): boolean {
  try {
    return spec.parse(value) !== undefined;
  } catch {
    return false;
  }
}

function OptionField({
  name,
  spec,
  values,
  onChange,
  renderInput,
}: OptionFieldsProps & { name: string; spec: OptionSpec<unknown> }) {
  const id = useId();
  const value = values[name];
  const isInvalid = value !== undefined && !isValidValue(spec, value);
  const inputProps = { id, name, 'aria-describedby': `${id}-help` };
  const choices = spec.placeholder === 'MEASURE' ? catalogChoices : spec.choices?.map((text) => [text, text] as const);
  const handleInput = ({ currentTarget }: { currentTarget: { value: string } }) => {
    const text = currentTarget.value;
    onChange(name, text === EMPTY_VALUE ? '' : text || undefined);
  };

  let input = (
    <input
      {...inputProps}
      type="checkbox"
      checked={value === true}
      onChange={() => onChange(name, !value || undefined)}
    />
  );
  if (choices) {
    input = (
      <select {...inputProps} value={String(value ?? '')} onChange={handleInput}>
        <option value="">—</option>
        {choices.map(([choice, text]) => (
          <option key={choice} value={choice}>
            {text}
          </option>
        ))}
      </select>
    );
  } else if (spec.placeholder) {
    const text = value === '' ? EMPTY_VALUE : String(value ?? '');
    input = (
      <input
        {...inputProps}
        type="text"
        spellcheck={false}
        aria-invalid={isInvalid}
        value={text}
        onInput={handleInput}
      />
    );
  }
  return (
    <div class={spec.placeholder ? 'option' : 'option switch'}>
      <label for={id}>{formatOptionLabel(name)}</label>
      {renderInput?.(name, spec, inputProps) ?? input}
      <p id={`${id}-help`} class={isInvalid ? 'caption invalid' : 'caption'}>
        {isInvalid ? `must be ${spec.expects}` : spec.help}
      </p>
    </div>
  );
}

/** Renders one field per option spec. */
export function OptionFields(props: OptionFieldsProps) {
  return (
    <div class="options">
      {Object.entries(props.specs).map(([name, spec]) => (
        <OptionField key={name} {...props} name={name} spec={spec} />
      ))}
      {props.children}
    </div>
  );
}
