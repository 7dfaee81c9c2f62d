import type { Difference } from '../../contrast/result.js';
import { createDiagnostic, type Note, publishNotes } from '../../core/diagnostics.js';
import type { RunOptions } from '../../core/run.js';
import { type Condition, getConditionColumn } from '../../data/condition.js';
import { listModelInputs } from '../../models/inputs.js';
import { compactRules } from '../../rules/compact.js';
import type { Model } from '../../rules/model.js';
import type { ModelInfo } from '../../rules/model-info.js';
import { RuleSet, RuleSetBuilder } from '../../rules/rule-set.js';
import { EMPTY_SIDE, formatSide } from '../../rules/sides.js';
import { prefixDiagnostic } from '../source.js';
import { MIN_REPORT_ROWS, type ReportOptions } from './options.js';
import { createConditionMask, listFrequentCategories, maskConditions } from './rare-labels.js';
import { excludeSmallRules, KEEP_SMALL_RULES_ADVICE, redactSet } from './redact.js';
import { createPublicTextPredicate, describeOmissions, redactInfo, redactNotes } from './redact-notes.js';
import type { ContrastResult, ModelResult, Result, StudyResult } from './result.js';
import { INDEX_EXTRA, indexRules, type StudiedSet } from './studied-set.js';

/** A result that is safe to share, and the notes for its author on what it excludes. */
interface Redacted<Type extends Result> {
  result: Type;
  warnings: Note[];
}

async function redactStudy(study: StudyResult, options: ReportOptions & RunOptions): Promise<Redacted<StudyResult>> {
  const sets: StudiedSet[] = [];
  const notes: Note[] = [];
  for (const inputSet of study.sets) {
    const { set, warnings } = await redactSet(inputSet, options);
    sets.push(set);
    for (const warning of warnings) {
      if (study.sets.length === 1) notes.push(warning);
      else if (typeof warning === 'string') notes.push(`${set.name}: ${warning}`);
      else notes.push(prefixDiagnostic(warning, 'setName', set.name));
    }
  }
  return { result: { kind: 'study', sets }, warnings: notes };
}

/** Returns `info` with a number in place of each class of few training rows, and the function that renames a class. */
function maskRareClasses(info: ModelInfo): { info: ModelInfo; renameClass(name: string): string } {
  if (info.kind !== 'class') return { info, renameClass: (name) => name };
  const { classes, classCounts, validation } = info;
  const rareClasses = [...new Set([...classes, ...(validation?.metrics.classes ?? [])])].filter(
    (name) => (classCounts[classes.indexOf(name)] ?? 0) < MIN_REPORT_ROWS,
  );
  const renameClass = (name: string) =>
    rareClasses.includes(name) ? `(rare class ${rareClasses.indexOf(name) + 1})` : name;
  const metrics = validation && { ...validation.metrics, classes: validation.metrics.classes.map(renameClass) };
  return {
    info: { ...info, classes: classes.map(renameClass), validation: metrics && { ...validation, metrics } },
    renameClass,
  };
}

/** Describes the rules of a model of items that are not among `held`, by naming only items that `held` has. */
function describeExcludedTerms(model: Model, held: RuleSet): ModelResult['excludedTerms'] {
  const heldIndexes = new Set(held.extras[INDEX_EXTRA]);
  const heldSides = new Set([...held.antecedent, ...held.consequent]);
  const items = new Set<string>();
  let maxIntercept = -Infinity;
  for (const [rule, side] of model.antecedent.entries()) {
    if (heldIndexes.has(rule)) continue;
    if (side === EMPTY_SIDE) maxIntercept = Math.max(maxIntercept, model.extras.weight[rule]);
    else if (heldSides.has(side)) items.add(formatSide(model.sides, side));
  }
  return { items: [...items], maxIntercept };
}

function redactModel(result: ModelResult, options: ReportOptions): Redacted<ModelResult> {
  const { model: original, data } = result;
  const { target, diagnostics, load } = original.info;
  const selected = excludeSmallRules(indexRules(original), data, options);
  const isComplete = selected.rules.size === original.size;
  const { info: modelInfo, renameClass = (name: string) => name } = options.keepSmallRules
    ? { info: original.info.model }
    : maskRareClasses(original.info.model);
  const maskMembers = createConditionMask(data, options);
  const compacted = compactRules(original.take(selected.rules.extras[INDEX_EXTRA]));
  const rules = maskConditions(compacted, (condition) =>
    condition.kind === 'equals' && condition.column === target
      ? { ...condition, value: renameClass(condition.value) }
      : maskMembers(condition),
  );
  const maskedColumns = compacted.sides.conditions
    .filter((condition) => maskMembers(condition) !== condition)
    .flatMap((condition) => getConditionColumn(condition) ?? []);
  const isPublic = createPublicTextPredicate(result, rules.sides.conditions, target ? [target] : []);
  const model = new RuleSet({ ...rules, info: { ...redactInfo(rules.info, isPublic), model: modelInfo } }) as Model;
  const inputs = (original.info.model.kind === 'items' ? listModelInputs(model) : result.inputs).map((input) => {
    if (input.kind !== 'category' || options.keepSmallRules) return input;
    // Without the data, the values are those of the rules, unless a report has already listed the frequent ones.
    const frequent = data?.kind === 'table' ? listFrequentCategories(data, input.name) : undefined;
    const isListed = (value: string) => frequent?.has(value) ?? (isComplete || isPublic(value));
    return { ...input, values: input.values.filter(isListed) };
  });
  const inputNotes = [...diagnostics, ...(load?.diagnostics ?? [])];
  const { omissions, warnings } = describeOmissions(result.omissions, selected.omissions, inputNotes);
  return {
    result: {
      ...result,
      model,
      inputs,
      ...(!isComplete &&
        modelInfo.kind === 'items' && { excludedTerms: describeExcludedTerms(original, selected.rules) }),
      maskedColumns: [...new Set([...(result.maskedColumns ?? []), ...maskedColumns])],
      omissions,
      data: undefined,
      command: undefined,
    },
    warnings,
  };
}

/** Returns `differences` as rules that are counted on all groups together. The extra `index` holds their indexes. */
function poolDifferences(differences: readonly Difference[], n: number): RuleSet {
  const builder = new RuleSetBuilder();
  const addSide = (conditions: Condition[], count: number) =>
    builder.sides.addSide(
      conditions.map((condition) => builder.sides.internCondition(condition)),
      count,
    );
  for (const { conditions, groups } of differences) {
    const sumCounts = (key: 'na' | 'nb' | 'nab') => Object.values(groups).reduce((sum, group) => sum + group[key], 0);
    const antecedent = addSide(conditions.antecedent, sumCounts('na'));
    builder.add(antecedent, addSide(conditions.consequent, sumCounts('nb')), sumCounts('nab'));
  }
  const info = { kind: 'association', complete: true, ...publishNotes([]) } as const;
  return builder.build(n, info, { index: Float64Array.from(differences.keys()) });
}

function redactContrast(result: ContrastResult, options: ReportOptions): Redacted<ContrastResult> {
  const { contrast: original } = result;
  const minRows = options.keepSmallRules ? 0 : MIN_REPORT_ROWS;
  const groups = original.groups.filter(({ n }) => n >= minRows);
  const groupNames = groups.map(({ name }) => name);
  const findings = [...original.differences, ...original.itemChanges];
  const rowCount = original.groups.reduce((sum, { n }) => sum + n, 0);
  const { rules, omissions: added } = excludeSmallRules(poolDifferences(findings, rowCount), undefined, options);
  if (groups.length < original.groups.length) {
    const template = 'The report excludes {count|group} of fewer than {minRows} rows, which could disclose those rows.';
    const count = original.groups.length - groups.length;
    const description = createDiagnostic('small-groups-excluded', template, { count, minRows });
    added.push({ description, advice: KEEP_SMALL_RULES_ADVICE });
  }
  const shareable = new Set(Array.from(rules.extras.index, (index) => findings[index]));
  const redactDifferences = (differences: Difference[]) =>
    differences
      .filter((difference) => shareable.has(difference))
      .map((difference) => ({
        ...difference,
        groups: Object.fromEntries(
          groupNames.map((name) => {
            const { value: _, ...counts } = difference.groups[name];
            // The value of a rule on few rows is the amount that those rows spent.
            return [name, counts.nab > 0 && counts.nab < minRows ? counts : difference.groups[name]];
          }),
        ),
        higherIn: difference.higherIn.filter((name) => groupNames.includes(name)),
        lowerIn: difference.lowerIn.filter((name) => groupNames.includes(name)),
      }));
  const isPublic = createPublicTextPredicate(result, compactRules(rules).sides.conditions, groupNames);
  const contrast = {
    ...redactNotes(original, isPublic),
    groups,
    differences: redactDifferences(original.differences),
    itemChanges: redactDifferences(original.itemChanges),
  };
  const { omissions, warnings } = describeOmissions(result.omissions, added, original.diagnostics);
  // A comparison in the option can name an excluded group.
  const mayDisclose = groups.length < original.groups.length && /[=<>]/.test(result.groupedBy ?? '');
  const groupedBy = mayDisclose ? undefined : result.groupedBy;
  return { result: { ...result, contrast, groupedBy, omissions, command: undefined }, warnings };
}

/** Returns a copy of `result` for reports and chart files: without rows, rules on few rows and rare labels. */
export async function redactResult<Type extends Result>(
  result: Type,
  options: ReportOptions & RunOptions,
): Promise<Redacted<Type>> {
  if (result.kind === 'model') return redactModel(result, options) as Redacted<Type>;
  if (result.kind === 'contrast') return redactContrast(result, options) as Redacted<Type>;
  return (await redactStudy(result, options)) as Redacted<Type>;
}
