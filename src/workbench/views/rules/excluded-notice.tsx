import { pluralize } from '../../../core/text.js';

/** States how many rules of a list the report excludes, if any. */
export function ExcludedNotice({ count }: { count: number }) {
  if (count === 0) return null;
  return <p class="notice">This list also has {pluralize(count, 'rule')} that the report excludes, and cannot show.</p>;
}
