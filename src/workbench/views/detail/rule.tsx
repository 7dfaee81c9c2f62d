import { conditionText } from '../../../api/views/formatting.js';
import { formatCount, formatPercent, formatValue, pluralize } from '../../../core/text.js';
import type { Cells } from '../../../measures/measure.js';
import { useQuery } from '../../engine/use-query.js';
import { getMeasure, study } from '../../study-state.js';
import { Facts, Notes } from '../../ui/facts.js';
import { MeasureName, RuleText } from '../../ui/names.js';
import { formatMeasureValue } from '../../ui/rule-columns.js';
import { QueryResult } from '../../ui/status.js';
import { TablePanel } from '../../ui/table.js';
import { navigateTo } from '../../url-state.js';
import { IntervalFigures } from '../class-figures.js';
import { activeFilters } from '../rule-list-state.js';

function ContingencyTable({ cells: { e, x, y, z, na, ma, nb, mb, n } }: { cells: Cells }) {
  const rows: [string, number, number, number][] = [
    ['Antecedent holds', e, x, na],
    ['It does not', y, z, ma],
    ['All rows', nb, mb, n],
  ];
  const columns = ['Rows', 'Consequent holds', 'It does not', 'All'].map((heading, columnIndex) => ({
    heading,
    getValue: (row: (typeof rows)[number]) => row[columnIndex],
  }));
  return <TablePanel title="Counts" columns={columns} rows={rows} />;
}

function FilterExplanation({ ruleIndex }: { ruleIndex: number }) {
  const filters = activeFilters.value;
  const query = useQuery('explainFilters', Object.keys(filters).length > 0 ? { ruleIndex, filters } : undefined);
  return (
    <QueryResult query={query}>
      {({ verdict, reasons }) =>
        verdict === 'kept' ? (
          <p class="notice">It passes the filters of the Rules view.</p>
        ) : (
          <div class="notice error">
            {reasons.length === 0 && <p>It was pruned by the filters of the Rules view.</p>}
            {reasons.map(({ option, text }) => (
              <p key={option + text}>It was pruned because {text}.</p>
            ))}
          </div>
        )
      }
    </QueryResult>
  );
}

function RankTable({ ruleIndex }: { ruleIndex: number }) {
  return (
    <QueryResult query={useQuery('rankRuleByEachMeasure', { ruleIndex })}>
      {(rows) => (
        <TablePanel
          title="Rank under each measure"
          caption={`Among ${pluralize(study.value.rules, 'rule')}. Equal values share the lowest rank.`}
          rows={rows}
          columns={[
            {
              heading: 'Measure',
              getValue: ({ measure }) => getMeasure(measure).name,
              renderCell: (row) => <MeasureName id={row.measure} />,
            },
            {
              heading: 'Value',
              getValue: ({ value }) => value,
              renderCell: ({ measure, value }) => formatMeasureValue(measure, value),
            },
            { heading: 'Rank', getValue: ({ rank }) => rank },
          ]}
        />
      )}
    </QueryResult>
  );
}

export function RuleDetail({ ruleIndex }: { ruleIndex: number }) {
  return (
    <QueryResult query={useQuery('getRuleDetail', { ruleIndex })}>
      {(rule) => (
        <>
          <p class="subject">
            <RuleText rule={rule} />
          </p>
          <p>
            The antecedent holds in {pluralize(rule.na, 'row')}, and the consequent in {formatCount(rule.nab)} of them:
            confidence {formatPercent(rule.confidence)}, base rate {formatPercent(rule.nb / rule.n)}, lift{' '}
            {formatValue(rule.lift)}.
            {rule.alike > 0 && ` The same four counts belong to ${pluralize(rule.alike, 'other rule')}.`}
          </p>
          <FilterExplanation ruleIndex={rule.index} />
          {rule.extras.length > 0 && <Facts facts={rule.extras} />}
          {rule.box && (
            <details>
              <summary>Closed box</summary>
              <p class="caption">The tightest bounds around the rule's true positives, on every attribute.</p>
              <Notes notes={rule.box.map(conditionText)} />
            </details>
          )}
          <p>
            <button
              type="button"
              class="link"
              onClick={() => navigateTo({ view: 'sensitivity', curve: String(rule.index) })}
            >
              How the measures respond to its counts
            </button>
          </p>
          <ContingencyTable cells={rule.cells} />
          <IntervalFigures ruleIndex={rule.index} />
          <RankTable ruleIndex={rule.index} />
        </>
      )}
    </QueryResult>
  );
}
