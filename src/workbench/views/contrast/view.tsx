import { ContrastDescriber } from '../../../api/views/contrast.js';
import {
  DIFFERENCES_PER_CHART,
  drawDifferenceChart,
  drawTrendChart,
  formatDifferenceText,
} from '../../../charts/contrast.js';
import type { Difference } from '../../../contrast/result.js';
import { formatCount, formatPercent, formatRatio, pluralize } from '../../../core/text.js';
import type { ContrastResult } from '../../../io/report/result.js';
import { Clauses } from '../../ui/clauses.js';
import { Select } from '../../ui/controls.js';
import { DataFigure } from '../../ui/data-figure.js';
import { Figure } from '../../ui/figure.js';
import { Panel } from '../../ui/panel.js';
import { SourcePanel } from '../../ui/source-panel.js';
import type { Column } from '../../ui/table.js';
import { createNumberParam, NEW_RESULT } from '../../url-state.js';

const SECTIONS = {
  differences: {
    title: 'Rules that differ',
    trendTitle: 'Rules over the periods',
    pageParam: createNumberParam('rulePage', 0, Infinity, [NEW_RESULT]),
    getCaption: (noun: string) =>
      `In A → B, “40% of 200” means that 200 ${noun}s have A, and 40% of them have B. These differ by more than the change in A or B alone explains.`,
  },
  itemChanges: {
    title: 'Single items that differ',
    trendTitle: 'Single items over the periods',
    pageParam: createNumberParam('itemPage', 0, Infinity, [NEW_RESULT]),
    getCaption: (noun: string) => `The fraction of ${noun}s that have each, whatever else they have.`,
  },
};

function createColumns(describer: ContrastDescriber, heading: string): Column<Difference>[] {
  return [
    { heading, getValue: formatDifferenceText },
    ...describer.contrast.groups.map(({ name }): Column<Difference> => {
      const label = describer.getLabel(name);
      const share: Column<Difference> = {
        heading: label,
        getValue: ({ groups }) => groups[name].nab / groups[name].na,
      };
      return {
        ...share,
        renderCell: ({ groups }) =>
          `${formatRatio(groups[name].nab, groups[name].na)} of ${formatCount(groups[name].na)}`,
        csvColumns: [share, { heading: `${label}: ${describer.rowNoun}s`, getValue: ({ groups }) => groups[name].na }],
      };
    }),
    { heading: 'Adjusted p', getValue: ({ pAdjusted }) => pAdjusted },
  ];
}

function DifferenceSection({ describer, kind }: { describer: ContrastDescriber; kind: keyof typeof SECTIONS }) {
  const { title, trendTitle, pageParam, getCaption } = SECTIONS[kind];
  const all = describer.contrast[kind];
  if (all.length === 0)
    return <Panel title={title} caption={kind === 'differences' ? describer.describeNoRules() : 'None.'} />;
  const pageCount = Math.ceil(all.length / DIFFERENCES_PER_CHART);
  const page = Math.min(Math.floor(pageParam.value ?? 0), pageCount - 1);
  const getPage = (index: number) => all.slice(index * DIFFERENCES_PER_CHART, (index + 1) * DIFFERENCES_PER_CHART);
  const choices = Array.from({ length: pageCount }, (_, index) => {
    const start = index * DIFFERENCES_PER_CHART;
    return [`${index}`, `${start + 1} to ${start + getPage(index).length} of ${formatCount(all.length)}`] as const;
  });
  const differences = getPage(page);
  const options = { totalCount: all.length };
  return (
    <>
      <DataFigure
        title={title}
        caption={getCaption(describer.rowNoun)}
        controls={
          pageCount > 1 && (
            <Select
              label="Strongest evidence first"
              choices={choices}
              value={`${page}`}
              onChange={(index) => (pageParam.value = Number(index) || undefined)}
            />
          )
        }
        draw={(width) => drawDifferenceChart(describer, differences, { width, ...options })}
        dependencies={[all, page]}
        tableLabel="The figures in each group"
        columns={createColumns(describer, kind === 'differences' ? 'Rule' : 'Item')}
        rows={differences}
      />
      {differences[0].trend && (
        <Figure
          title={trendTitle}
          draw={(width) => drawTrendChart(describer, differences, { width, ...options })}
          dependencies={[all, page]}
        />
      )}
    </>
  );
}

/** The difference with the strongest evidence, as a sentence. */
function StrongestDifference({ describer, difference }: { describer: ContrastDescriber; difference: Difference }) {
  const isBasket = describer.rowNoun === 'basket';
  const { antecedent, consequent } = difference.conditions;
  const [first, second] = describer.listSides(difference).map(({ fullLabel: label, na, nab }) => (
    <span key={label}>
      <strong>{formatRatio(nab, na)}</strong> (<bdi>{label}</bdi>)
    </span>
  ));
  return (
    <p class="panel sentence">
      <span>
        The clearest difference:{' '}
        {antecedent.length > 0 && (
          <>
            {isBasket ? 'among baskets with' : 'when'} <Clauses conditions={antecedent} isBasket={isBasket} />,{' '}
          </>
        )}
        the fraction of {isBasket ? 'baskets with' : 'rows where'}{' '}
        <Clauses conditions={consequent} isBasket={isBasket} /> is {first} against {second}.
      </span>
    </p>
  );
}

function formatTitle({ differences, itemChanges, testedComparisons }: ContrastResult['contrast']): string {
  const count = differences.length + itemChanges.length;
  if (count === 0) return testedComparisons > 0 ? 'Nothing differs beyond chance' : 'Too little data to compare';
  const parts = [
    differences.length > 0 && pluralize(differences.length, 'rule'),
    itemChanges.length > 0 && pluralize(itemChanges.length, 'single item'),
  ];
  return `${parts.filter(Boolean).join(' and ')} ${count === 1 ? 'differs' : 'differ'}`;
}

export function ContrastView({ result: { contrast, groupedBy, name, command } }: { result: ContrastResult }) {
  const describer = new ContrastDescriber(contrast, groupedBy);
  const [strongest] = [...contrast.differences, ...contrast.itemChanges].sort((a, b) => a.pAdjusted - b.pAdjusted);
  return (
    <div class="stack">
      <div class="lead">
        <h1>{formatTitle(contrast)}</h1>
        <p>
          {describer.describeGroups()} {!strongest && describer.describeNoDifference()}
        </p>
      </div>
      {strongest && (
        <>
          <StrongestDifference describer={describer} difference={strongest} />
          <DifferenceSection describer={describer} kind="differences" />
          <DifferenceSection describer={describer} kind="itemChanges" />
        </>
      )}
      <SourcePanel
        facts={[
          ['Source', name],
          ['Grouped by', groupedBy],
          ['Rules tested', formatCount(contrast.testedRules)],
          ['Risk of any false finding', `at most ${formatPercent(contrast.alpha)}`],
        ]}
        notes={contrast.diagnostics}
        command={command}
      />
    </div>
  );
}
