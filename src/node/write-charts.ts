import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { StudiedRules } from '../charts/figures.js';
import type { Figure } from '../charts/result-figures.js';
import { createArgumentError, validateOptions } from '../core/options.js';
import { type RunOptions, runSpecs } from '../core/run.js';
import type { NamedContrast, NamedModel } from '../io/report/result.js';
import { resolveMeasures } from '../measures/options.js';
import { RuleSet } from '../rules/rule-set.js';
import type { Comparison } from '../study/clustering/comparison.js';
import { type StudyOptions, studySpecs } from '../study/options.js';
import { assertPath, wrapFileError } from './file-error.js';
import { writeFileAtomic } from './write-file-atomic.js';

/** Converts `name` to part of a file name. It may contain user labels, so only letters and digits are kept. */
function toSlug(name: string): string {
  const words = name.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2').match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...words.join('-').toLowerCase()].slice(0, 50).join('');
}

async function writeFigures(
  directory: string,
  figures: Iterable<Figure> | AsyncIterable<Figure>,
  signal?: AbortSignal,
) {
  const { serializeSvg } = await import('../charts/primitives/svg.js');
  await mkdir(directory, { recursive: true }).catch((error) => {
    throw wrapFileError(error, 'write charts in', directory);
  });
  const paths: string[] = [];
  for await (const [name, chart] of figures) {
    let path = join(directory, `${toSlug(name)}.svg`);
    for (let suffix = 2; paths.includes(path); suffix++) path = join(directory, `${toSlug(name)}-${suffix}.svg`);
    await writeFileAtomic(path, [serializeSvg(chart)], signal);
    paths.push(path);
  }
  return paths;
}

/** Rules with or without their study, a comparison, a model or a contrast. */
export type ChartSource =
  | StudiedRules
  | Pick<StudiedRules, 'rules' | 'data'>
  | Comparison
  | Omit<NamedModel, 'name'>
  | Omit<NamedContrast, 'name'>;

function isChartSource(source: ChartSource): boolean {
  const { rules, study, model, contrast, ruleSets } = Object(source);
  if (model) return model instanceof RuleSet && model.info.model !== undefined;
  if (contrast) return Array.isArray(contrast.differences);
  if (rules instanceof RuleSet) return study === undefined || Array.isArray(study?.distributions);
  return Array.isArray(ruleSets) && ruleSets[0]?.correlation !== undefined;
}

async function createFigures(source: ChartSource, options: Pick<StudyOptions, 'measures'> & RunOptions) {
  const results = await import('../charts/result-figures.js');
  if ('model' in source) return results.generateModelFigures(source);
  if ('contrast' in source) return results.generateContrastFigures(source);
  const { generateComparisonFigures, generateStudyFigures } = await import('../charts/figures.js');
  const measures = resolveMeasures(options.measures);
  const getMeasure = (id: string) => measures.find((measure) => measure.id === id) ?? resolveMeasures([id])[0];
  if ('ruleSets' in source)
    return generateComparisonFigures(source.ruleSets[0].correlation.measures.map(getMeasure), source);
  return 'study' in source && source.study
    ? generateStudyFigures(source, getMeasure, options)
    : results.generateRuleFigures(source.rules, source.data);
}

/**
 * Writes the charts of `source` as SVG files in `directory`, and returns their paths. If a study used custom measures,
 * pass them again in `options.measures`.
 */
export async function writeCharts(
  directory: string,
  source: ChartSource,
  options: Pick<StudyOptions, 'measures'> & RunOptions = {},
): Promise<string[]> {
  assertPath('directory', directory);
  if (!isChartSource(source)) {
    const expected = '{ rules, study }, { rules }, { model }, { contrast } or the result of compare()';
    throw createArgumentError('source', expected, source);
  }
  const validatedOptions = validateOptions(options, { measures: studySpecs.measures, ...runSpecs });
  return writeFigures(directory, await createFigures(source, validatedOptions), options.signal);
}
