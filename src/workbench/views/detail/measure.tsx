import { clusterAtTau } from '../../../api/views/clusters.js';
import { formatRewardsSentence, listMeasureProperties, METHOD_NAMES, NOTATION } from '../../../api/views/formatting.js';
import { drawScatterChart } from '../../../charts/scatter.js';
import { formatCount, formatValue } from '../../../core/text.js';
import type { Measure } from '../../../measures/measure.js';
import type { Correlation } from '../../../study/correlation/correlation.js';
import { useQuery } from '../../engine/use-query.js';
import { sets } from '../../store.js';
import { correlation, detailSetIndex, getMeasure, measureChoices, method, openDetail, tau } from '../../study-state.js';
import { Select, Switch } from '../../ui/controls.js';
import { type Fact, Facts } from '../../ui/facts.js';
import { Figure } from '../../ui/figure.js';
import { MeasureChips } from '../../ui/names.js';
import { QueryResult } from '../../ui/status.js';
import { createChoiceParam } from '../../url-state.js';
import { HistogramFigure } from '../rule-set.js';

/** With several sets, chooses the one that the drawer describes. */
function SetSelect() {
  if (sets.value.length < 2) return null;
  return (
    <Select
      label="Rule set"
      choices={sets.value.map(({ name }, index) => [String(index), name])}
      value={String(detailSetIndex.value)}
      onChange={(index) => (detailSetIndex.value = Number(index))}
    />
  );
}

export function MeasureDetail({ id }: { id: string }) {
  const set = sets.value[detailSetIndex.value];
  const { shortlist } = clusterAtTau(set, set.study.correlation, tau.value);
  const measure = getMeasure(id) as Measure;
  const facts = listMeasureProperties(measure).map(
    ([label, text]): Fact => [label, label === 'Formula' ? <code>{text}</code> : text],
  );
  const similarIds =
    shortlist.find(({ members }) => members.includes(id))?.members.filter((other) => other !== id) ?? [];
  const distribution = set.study.distributions.find((candidate) => candidate.measure === id);
  return (
    <>
      <p class="subject">{measure.name}</p>
      <p>{formatRewardsSentence(measure)}</p>
      <SetSelect />
      <Facts
        facts={[
          ...facts,
          ['Here it ranks like', similarIds.length > 0 ? <MeasureChips ids={similarIds} /> : undefined],
        ]}
      />
      <details>
        <summary>Notation</summary>
        <pre>
          <code>{NOTATION}</code>
        </pre>
      </details>
      {distribution && <HistogramFigure distribution={distribution} title={`${measure.name} on these rules`} />}
    </>
  );
}

const axisScale = createChoiceParam('axes', ['log', 'linear']);

function createCorrelationFact({ method, measures, matrix, counts, sampled }: Correlation, x: string, y: string): Fact {
  const [i, j] = [measures.indexOf(x), measures.indexOf(y)];
  const scope = sampled ? 'on a sample of the rules' : `over ${formatCount(counts[i][j])} rules`;
  const text = Number.isNaN(matrix[i][j])
    ? 'none, as one of them is constant'
    : `${formatValue(matrix[i][j])} ${scope}`;
  return [METHOD_NAMES[method], text];
}

export function PairDetail({ pair: [x, y] }: { pair: [string, string] }) {
  const setIndex = detailSetIndex.value;
  const compared = useQuery('correlateSets', setIndex > 0 ? { method: method.value } : undefined);
  const correlations = [
    setIndex > 0 ? compared.result?.[setIndex]?.correlation : correlation.value,
    method.value === 'spearman' ? undefined : sets.value[setIndex].study.agreement,
  ].filter((result): result is Correlation => [x, y].every((id) => result?.measures.includes(id)));
  const openInSet = (mark: DOMStringMap) => openDetail({ ...mark, set: String(setIndex) });
  const choices = measureChoices.value;

  return (
    <>
      <SetSelect />
      <div class="controls pair">
        <Select label="X axis" choices={choices} value={x} onChange={(id) => openInSet({ x: id, y })} />
        <Select label="Y axis" choices={choices} value={y} onChange={(id) => openInSet({ x, y: id })} />
      </div>
      <Facts facts={correlations.map((result) => createCorrelationFact(result, x, y))} />
      <QueryResult query={useQuery('binScatterplot', { setIndex, x, y, isLinear: axisScale.value === 'linear' })}>
        {(joint) => (
          <Figure
            title={`${getMeasure(joint.y).name} against ${getMeasure(joint.x).name}`}
            controls={
              joint.isLongTailed && (
                <Switch
                  label="Log scale for long tails"
                  value={axisScale.value === 'log'}
                  onChange={(isChecked) => (axisScale.value = isChecked ? 'log' : 'linear')}
                />
              )
            }
            draw={(width) => drawScatterChart(getMeasure(joint.x), getMeasure(joint.y), joint, { width })}
            dependencies={[joint]}
            onMarkClick={openInSet}
          />
        )}
      </QueryResult>
    </>
  );
}
