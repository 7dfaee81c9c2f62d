import { useId, useState } from 'preact/hooks';

interface ControlProps<Value> {
  label: string;
  value: Value;
  onChange(value: Value): void;
}

/** Pairs of a value and its label. */
export type Choices<Value extends string = string> = readonly (readonly [value: Value, text: string])[];

export function Select<Value extends string>(props: ControlProps<Value> & { choices: Choices<Value> }) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{props.label}</label>
      <select id={id} value={props.value} onChange={(event) => props.onChange(event.currentTarget.value as Value)}>
        {props.choices.map(([value, text]) => (
          <option key={value} value={value}>
            {text}
          </option>
        ))}
      </select>
    </div>
  );
}

/** A group of radio buttons, styled as adjacent segments. */
export function SegmentedControl<Value extends string>(props: ControlProps<Value> & { choices: Choices<Value> }) {
  const name = useId();
  return (
    <fieldset class="field">
      <legend>{props.label}</legend>
      <div class="segments">
        {props.choices.map(([value, text]) => (
          <label key={value}>
            <input type="radio" name={name} checked={value === props.value} onChange={() => props.onChange(value)} />
            {text}
          </label>
        ))}
      </div>
    </fieldset>
  );
}

export function Switch({ label, value, onChange }: ControlProps<boolean>) {
  return (
    <label class="check">
      <input type="checkbox" checked={value} onChange={() => onChange(!value)} />
      {label}
    </label>
  );
}

interface SliderProps extends ControlProps<number> {
  min: number;
  max: number;
  step: number;
  /** The formatted value. */
  text?: string;
}

export function Slider({ label, value, onChange, text = String(value), ...range }: SliderProps) {
  const id = useId();
  return (
    <div class="field">
      <label for={id}>{label}</label>
      <div class="slider">
        <input
          id={id}
          type="range"
          {...range}
          value={value}
          aria-valuetext={text}
          onInput={(event) => onChange(event.currentTarget.valueAsNumber)}
        />
        <output for={id}>{text}</output>
      </div>
    </div>
  );
}

/** Displays the selected values as removable chips, with a list to add from. */
export function MultiSelect(
  props: ControlProps<readonly string[]> & { choices: Choices; minCount?: number; maxCount?: number },
) {
  const { label, value, onChange, choices, minCount = 1, maxCount = Infinity } = props;
  const labels = new Map(choices);
  return (
    <fieldset class="field">
      <legend>{label}</legend>
      <div class="chips">
        {value.map((selected) => (
          <button
            key={selected}
            type="button"
            class="chip removable"
            aria-label={`Remove ${labels.get(selected)}`}
            disabled={value.length <= minCount}
            onClick={() => onChange(value.filter((other) => other !== selected))}
          >
            {labels.get(selected)}
          </button>
        ))}
        <select
          class="add-choice"
          aria-label={`Add to ${label}`}
          value=""
          disabled={value.length >= maxCount}
          onChange={(event) => onChange([...value, event.currentTarget.value])}
        >
          <option value="">Add…</option>
          {choices.map(
            ([choice, text]) =>
              !value.includes(choice) && (
                <option key={choice} value={choice}>
                  {text}
                </option>
              ),
          )}
        </select>
      </div>
    </fieldset>
  );
}

/** A command line with a button that copies it. */
export function CommandLine({ text }: { text: string }) {
  const [copiedText, setCopiedText] = useState<string>();
  const copyText = async ({ target }: MouseEvent) => {
    try {
      await navigator.clipboard.writeText(text);
      setCopiedText(text);
    } catch {
      // The Clipboard API is unavailable in insecure contexts, so fall back to selecting the text.
      getSelection()?.selectAllChildren((target as Element).previousElementSibling as Element);
    }
  };
  return (
    <div class="command">
      <code>{text}</code>
      <button type="button" class="quiet" onClick={copyText}>
        {copiedText === text ? 'Copied' : 'Copy'}
      </button>
    </div>
  );
}
