import type { Note } from '../../core/diagnostics.js';
import { CommandLine } from './controls.js';
import { type Fact, Facts, Notes } from './facts.js';
import { Panel } from './panel.js';

/** A result's source and notes, and the command that reproduces it. */
export function SourcePanel(props: { facts: readonly Fact[]; notes: readonly Note[]; command?: string }) {
  return (
    <Panel title="What was read">
      <Facts facts={props.facts} />
      <Notes notes={props.notes} />
      {props.command && (
        <>
          <h3>The same from a terminal</h3>
          <CommandLine text={props.command} />
        </>
      )}
    </Panel>
  );
}
