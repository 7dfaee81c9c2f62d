import { formatEstimate, getEstimate, getRowNoun } from '../../api/views/estimates.js';
import { formatHeldOutCounts } from '../../api/views/formatting.js';
import { drawEstimate, drawSummaryChart, drawTargetDistributions } from '../../charts/estimates.js';
import { formatAmount, pluralize } from '../../core/text.js';
import type { Summary, SummaryRule } from '../../summary/recommendations.js';
import { useQuery } from '../engine/use-query.js';
import { Clauses } from '../ui/clauses.js';
import { Notes } from '../ui/facts.js';
import { Figure, toElement } from '../ui/figure.js';
import { SaveButton } from '../ui/panel.js';
import { savePng, saveSvg } from '../ui/save.js';
import { QueryResult } from '../ui/status.js';
import { type Column, SaveCsvButton } from '../ui/table.js';

type SummaryInfo = Summary['summaryInfo'];

const TITLE = 'Rules to read first';
const ESTIMATE_SIZE = { width: 290 };
const SAVED_CHART_SIZE = { width: 900 };

const hasNote = ({ diagnostics }: SummaryInfo, code: string): boolean =>
  diagnostics.some((note) => typeof note !== 'string' && note.code === code);

function RuleSentence({ rule, info }: { rule: SummaryRule; info: SummaryInfo }) {
  const { expected, overall } = formatEstimate(rule, info);
  const isBasket = getRowNoun(rule) === 'basket';
  const [antecedent, consequent] = [rule.antecedent, rule.consequent].map((conditions, side) => (
    <Clauses key={side} conditions={conditions} isBasket={isBasket} />
  ));
  const figure = <strong>{expected}</strong>;
  let statement = (
    <>
      When {antecedent}, expect that {consequent} in {figure} of rows
    </>
  );
  if (info.numericTarget) {
    statement = (
      <>
        When {antecedent}, expect <bdi>{info.target}</bdi> to average {figure}
      </>
    );
  } else if (isBasket) {
    statement = (
      <>
        Of baskets with {antecedent}, expect {figure} to have {consequent}
      </>
    );
  }
  return (
    <p class="sentence">
      {statement}, against {overall} overall.
    </p>
  );
}

function describeEvidence(rule: SummaryRule, info: SummaryInfo): string {
  const { low, high } = formatEstimate(rule, info);
  return [
    `From ${pluralize(rule.na, getRowNoun(rule))}`,
    `95% interval ${low} to ${high}`,
    rule.value !== undefined && `worth ${formatAmount(rule.value)}`,
    rule.heldOut && !info.numericTarget && `held out: ${formatHeldOutCounts(rule)}`,
  ]
    .filter(Boolean)
    .join(' · ');
}

const HELD_OUT_COLUMNS: Column<SummaryRule>[] = [
  { heading: 'Held-out rows', getValue: ({ heldOut }) => heldOut?.na ?? '' },
  { heading: 'Held-out support count', getValue: ({ heldOut }) => heldOut?.nab ?? '' },
];

function createCsvColumns({ summary, summaryInfo }: Summary): Column<SummaryRule>[] {
  const headings = { expected: 'Expected', low: 'Lower 95%', high: 'Upper 95%', overall: 'Overall' };
  return [
    { heading: 'Rule', getValue: ({ text }) => text },
    { heading: 'Rows', getValue: ({ na }) => na },
    ...(['expected', 'low', 'high', 'overall'] as const).map((key) => ({
      heading: headings[key],
      getValue: (rule: SummaryRule) => getEstimate(rule, summaryInfo)[key],
    })),
    ...(summary[0].value === undefined ? [] : [{ heading: 'Value', getValue: ({ value = 0 }: SummaryRule) => value }]),
    ...(summary[0].heldOut && !summaryInfo.numericTarget ? HELD_OUT_COLUMNS : []),
  ];
}

function RuleList({ result }: { result: Summary }) {
  const { summary, summaryInfo } = result;
  const drawChart = () => drawSummaryChart(result, SAVED_CHART_SIZE);
  return (
    <div class="panel">
      <ol class="summary-rules" aria-label={TITLE}>
        {summary.map((rule, index) => (
          <li key={index}>
            <span class="position">{index + 1}</span>
            <div>
              <RuleSentence rule={rule} info={summaryInfo} />
              <p class="caption">{describeEvidence(rule, summaryInfo)}</p>
            </div>
            {toElement(drawEstimate(result, index, ESTIMATE_SIZE))}
          </li>
        ))}
      </ol>
      <div class="summary-footer">
        <p class="caption">
          The dot is what to expect, and the band its 95% interval. A rule shows what goes together, not what causes
          what.
        </p>
        <div class="actions">
          <SaveCsvButton title={TITLE} columns={createCsvColumns(result)} rows={summary} />
          <SaveButton title={TITLE} format="SVG" onSave={() => saveSvg(TITLE, drawChart())} />
          <SaveButton title={TITLE} format="PNG" onSave={() => savePng(TITLE, drawChart())} />
        </div>
      </div>
    </div>
  );
}

function TargetFigure({ result }: { result: Summary }) {
  const query = useQuery('getTargetHistograms', null);
  const { target } = result.summaryInfo;
  return (
    <QueryResult query={query}>
      {(histograms) =>
        histograms?.length === result.summary.length && (
          <Figure
            title={`How ${target} is spread in each subgroup`}
            caption="An average hides the spread. The less the blue shape overlaps the grey one, the more the subgroup stands apart."
            draw={(width) => drawTargetDistributions(result, histograms, { width })}
            dependencies={[histograms, result]}
          />
        )
      }
    </QueryResult>
  );
}

/** Returns the headline and the sentence below it. */
function describeSummary({ summary, summaryInfo }: Summary): [title: string, lead: string] {
  const { numericTarget, target } = summaryInfo;
  if (summary.length === 0) {
    return hasNote(summaryInfo, 'no-significant-rule')
      ? [
          'Nothing beats chance',
          'Random data would show patterns as strong as any found here, so do not act on the rules listed below or in the other views.',
        ]
      : ['No rule is recommended', 'The rules that the other views list may be due to chance.'];
  }
  const title = numericTarget
    ? `${pluralize(summary.length, 'subgroup')} where ${target} is ${numericTarget.direction}`
    : `${pluralize(summary.length, 'rule')} to read first`;
  if (hasNote(summaryInfo, 'too-few-rows-to-validate'))
    return [title, 'There are too few rows to rule out chance, so the figures describe these rows only.'];
  const claim = summary.length > 1 ? 'These beat chance and do not repeat each other.' : 'It beats chance.';
  return [title, `${claim} The figures are what to expect on new data.`];
}

/** The page's headline and the rules to read first. */
export function SummarySection() {
  return (
    <QueryResult query={useQuery('getSummary', null)}>
      {(result) => {
        const { summary, summaryInfo } = result;
        const [title, lead] = describeSummary(result);
        return (
          <>
            <div class="lead">
              <h1>{title}</h1>
              <p>{lead}</p>
            </div>
            {summary.length > 0 && <RuleList result={result} />}
            <Notes notes={summaryInfo.diagnostics} />
            {summary.length > 0 && summaryInfo.numericTarget && <TargetFigure result={result} />}
          </>
        );
      }}
    </QueryResult>
  );
}
