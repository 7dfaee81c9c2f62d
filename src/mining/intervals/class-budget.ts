import { createDiagnostic, publishNotes } from '../../core/diagnostics.js';
import type { SearchRequest } from './search-request.js';

/** Returns `request` with at most its `maxCount` largest classes. If it had more, its `info` marks `result` as partial. */
export function limitClasses(
  request: SearchRequest,
  maxCount: number,
  result: 'subgroups' | 'listed rules',
): SearchRequest {
  const { target, weights, classCodes, info } = request;
  if (classCodes.length <= maxCount) return request;
  const counts = new Int32Array(target.categories.length);
  for (let row = 0; row < target.codes.length; row++) counts[target.codes[row]] += weights ? weights[row] : 1;
  const largestCodes = new Set(classCodes.toSorted((a, b) => counts[b] - counts[a]).slice(0, maxCount));
  const note = createDiagnostic(
    'classes-limited',
    'Partial result: the work budget limited the {result} to the {count} largest of {total|class|classes}. {@positive} searches any one class.',
    { result: { literal: result }, count: largestCodes.size, total: classCodes.length },
  );
  return {
    ...request,
    classCodes: classCodes.filter((code) => largestCodes.has(code)),
    info: { ...info, complete: false, ...publishNotes([...info.diagnostics, note]) },
  };
}
