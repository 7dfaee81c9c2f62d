import { useRef } from 'preact/hooks';
import { importMode } from '../store.js';
import { ScreenHeading } from './screen-heading.js';
import { EXAMPLES, openExample, openFiles } from './state.js';

export function Welcome() {
  const input = useRef<HTMLInputElement>(null);
  return (
    <div class="welcome stack">
      <div class="lead">
        <ScreenHeading>
          {importMode.value === 'compare' ? 'Add a rule set to compare' : 'Which few rules should you read?'}
        </ScreenHeading>
        <p>
          Rulescope finds what goes together in your data, what explains or predicts a column, and what differs between
          groups. It shows the few rules that beat chance.
        </p>
      </div>
      <div class="drop">
        <h2>Drop a data or rule file here</h2>
        <button type="button" class="primary" onClick={() => input.current?.click()}>
          Choose a file
        </button>
        <input
          ref={input}
          type="file"
          hidden
          multiple={importMode.value !== 'compare'}
          onChange={(event) => openFiles(event.currentTarget.files)}
        />
        <p class="caption">
          Baskets or tables as CSV, Excel, Parquet, ARFF or JSON Lines; rules from arules, mlxtend, Spark or PMML; or a
          saved report.
          <br />
          The file is read on this machine. This page makes no request.
        </p>
      </div>
      <h2>Or try an example</h2>
      <div class="examples">
        {EXAMPLES.map((example) => (
          <button key={example.name} type="button" onClick={() => openExample(example)}>
            <b>{example.title}</b>
            <span>{example.description}</span>
            <span class="caption">{example.credit}</span>
          </button>
        ))}
      </div>
      <p class="caption">The examples come from the UCI Machine Learning Repository, under CC BY 4.0.</p>
    </div>
  );
}
