import type { ComponentChildren } from 'preact';

export interface PanelProps {
  title: string;
  /** One or two sentences on how to read the content. */
  caption?: ComponentChildren;
  /** Controls, shown between the caption and the content. */
  controls?: ComponentChildren;
  /** Small buttons beside the title. */
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

/** A titled card. */
export function Panel({ title, caption, controls, actions, children }: PanelProps) {
  return (
    <section class="panel">
      <header>
        <h2>{title}</h2>
        {actions && <div class="actions">{actions}</div>}
      </header>
      {caption && <p class="caption">{caption}</p>}
      {controls && <div class="controls">{controls}</div>}
      {children}
    </section>
  );
}

/** The heading of several panels. `children` are their shared controls. */
export function Heading({ title, caption, children }: Pick<PanelProps, 'title' | 'caption' | 'children'>) {
  return (
    <div class="controls heading">
      <div>
        <h2>{title}</h2>
        <p class="caption">{caption}</p>
      </div>
      {children && <div class="controls">{children}</div>}
    </div>
  );
}

export function SaveButton({ title, format, onSave }: { title: string; format: string; onSave(): unknown }) {
  return (
    <button type="button" class="quiet" aria-label={`Save ${title} as ${format}`} onClick={onSave}>
      {format}
    </button>
  );
}
