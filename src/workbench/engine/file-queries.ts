// The queries of the opening form.
import { describeFile, readTaxonomyFile } from '../../api/views/describe-file.js';
import type { RunOptions } from '../../core/run.js';
import type { FormOptions } from '../option-text.js';

export interface SelectedFile {
  /** Distinguishes files with the same name. */
  id: number;
  file: File;
  options: FormOptions;
  /** The file that `options.taxonomy` names. */
  taxonomyFile?: File;
}

/** Returns the options of `selected`, with the name in `taxonomy` replaced by the content of `taxonomyFile`. */
export async function loadOptions({ options, taxonomyFile }: SelectedFile): Promise<object> {
  if (options.taxonomy === undefined || !taxonomyFile) return options;
  return { ...options, taxonomy: await readTaxonomyFile(taxonomyFile, options.encoding as string | undefined) };
}

export const fileQueries = {
  async describeFile({ files }: { files: Map<number, File> }, selected: SelectedFile, runOptions: RunOptions) {
    return describeFile(files.getOrInsert(selected.id, selected.file), await loadOptions(selected), runOptions);
  },
};
