import { formatHeldOutCounts } from '../../api/views/formatting.js';
import { formatCount, formatPercent, formatValue, pluralize } from '../../core/text.js';
import type { MeasureGroup } from '../../study/clustering/shortlist.js';
import type { QueryOutput } from '../engine/queries.js';
import { type QueryState, useQuery } from '../engine/use-query.js';
import { formatFlags, formatOptionLabel } from '../option-text.js';
import { activeSet, changedStudyOptions, getMeasure, rankingMeasures, shortlist, study } from '../study-state.js';
import { type Fact, getLoadFacts } from '../ui/facts.js';
import { TauSlider } from '../ui/graph-controls.js';
import { MeasureChips, MeasureName, RuleLink } from '../ui/names.js';
import { Heading } from '../ui/panel.js';
import { formatMeasureValue } from '../ui/rule-columns.js';
import { SourcePanel } from '../ui/source-panel.js';
import { QueryResult } from '../ui/status.js';
import { navigateTo } from '../url-state.js';
import { ValidationSection } from './measure-validation.js';
import { SummarySection } from './summary.js';

/** The active set's source, thresholds and notes. */
function Provenance() {
  const { name, study, command } = activeSet.value;
  const { load, kind, target, thresholds = {}, diagnostics } = study.info;
  const isRowCountListed = load !== undefined && load.shape !== 'rules' && load.rows === study.transactions;
  const facts: Fact[] = [
    ['Source', name],
    ...(load ? getLoadFacts(load) : []),
    ['Rows counted', isRowCountListed ? undefined : formatCount(study.transactions)],
    [kind === 'interval' ? 'Interval rules' : 'Rules', formatCount(study.rules)],
    ['Target', target],
    ...Object.entries(thresholds).map(
      ([option, value]): Fact => [
        formatOptionLabel(option),
        Number.isInteger(value) ? formatCount(Number(value)) : value,
      ],
    ),
  ];
  return (
    <SourcePanel
      facts={facts}
      notes={[...(load?.diagnostics ?? []), ...diagnostics, ...study.diagnostics]}
      command={command && command + formatFlags(changedStudyOptions.value)}
    />
  );
}

const TOP_RULE_COUNT = 3;

interface GroupCardProps {
  group: Omit<MeasureGroup, 'weakest'>;
  position: number;
  topRulesQuery: QueryState<QueryOutput<'findTopRulesPerMeasure'>>;
}

function GroupCard({ group: { measure, members }, position, topRulesQuery }: GroupCardProps) {
  const { name, rewards } = getMeasure(measure);
  const otherMembers = members.filter((member) => member !== measure);
  const openRuleTable = () =>
    navigateTo({ view: 'rules', rules: undefined, sort: measure, order: undefined, show: undefined, page: undefined });
  return (
    <section class="panel group">
      <div class="stack">
        <header>
          <span class="position">{position}</span>
          <h3>
            <MeasureName id={measure} />
          </h3>
          <button
            type="button"
            class="quiet forward-link"
            aria-label={`List all rules by ${name}`}
            onClick={openRuleTable}
          >
            All rules
          </button>
        </header>
        {rewards && <p>Rewards rules that {rewards}.</p>}
        {otherMembers.length > 0 && (
          <div class="chips">
            <span class="caption">Ranks rules like</span>
            <MeasureChips ids={otherMembers} />
          </div>
        )}
      </div>
      <QueryResult query={{ ...topRulesQuery, result: topRulesQuery.result?.get(measure), progress: undefined }}>
        {(rules) => (
          <ol class="best" aria-label={`Best rules by ${name}`}>
            {rules.map((rule) => (
              <li key={rule.index}>
                <RuleLink rule={rule} />
                <p class="caption">
                  {pluralize(rule.na, 'row')}, confidence {formatPercent(rule.confidence)} (
                  {formatPercent(rule.nb / rule.n)} overall) · lift {formatValue(rule.lift)}
                  {measure !== 'lift' &&
                    measure !== 'confidence' &&
                    ` · ${name} ${formatMeasureValue(measure, rule.value)}`}
                  {rule.heldOut && ` · held out: ${formatHeldOutCounts(rule)}`}
                </p>
              </li>
            ))}
          </ol>
        )}
      </QueryResult>
    </section>
  );
}

function StudyHeading() {
  const { rules, measures, correlation } = study.value;
  const groupCount = shortlist.value.length;
  if (groupCount === 0) {
    return (
      <Heading
        title={`${pluralize(rules, 'listed rule')}: too few, or too alike, to compare measures on`}
        caption="Read them all in the Rules view, or lower the thresholds to find more."
      />
    );
  }
  const constantCount = correlation.constant.length;
  const constantText = constantCount > 0 ? `, and ${constantCount} cannot tell them apart at all` : '';
  return (
    <Heading
      title={
        groupCount === 1
          ? `One measure is enough for the ${formatCount(rules)} listed rules`
          : `${groupCount} measures rank the ${formatCount(rules)} listed rules differently`
      }
      caption={`Of the ${pluralize(measures.length, 'measure')} tried, many put these rules in nearly the same order${constantText}. Here is one from each group, with its best rules as counted on the rows that chose them.`}
    >
      <TauSlider label="Minimum rank correlation in a group (τ)" />
    </Heading>
  );
}

function Shortlist() {
  const groups = shortlist.value.length > 0 ? shortlist.value : [{ measure: rankingMeasures.value[0], members: [] }];
  const k = activeSet.value.sections?.best ?? TOP_RULE_COUNT;
  const topRulesQuery = useQuery('findTopRulesPerMeasure', { measures: rankingMeasures.value, k });
  return (
    <>
      <StudyHeading />
      <div class="split">
        <div class="stack">
          {groups.map((group, rowIndex) => (
            <GroupCard key={group.measure} group={group} position={rowIndex + 1} topRulesQuery={topRulesQuery} />
          ))}
        </div>
        <Provenance />
      </div>
    </>
  );
}

export function OverviewView() {
  return (
    <>
      <SummarySection />
      <ValidationSection />
      {activeSet.value.ruleCount > 0 ? <Shortlist /> : <Provenance />}
    </>
  );
}
