import { defineBooleanOption, defineIntegerOption, type OptionSpecs } from '../../core/options.js';
import type { RuleSetInfo } from '../../rules/rule-set.js';

/** A rule on fewer rows than this can disclose those rows. */
export const MIN_REPORT_ROWS = 5;
export const DEFAULT_REPORT_RULES = 2_000_000;

/** Whether a rule may be shared. The consequent of an association rule can identify a row too, so both sides count. */
export const isShareable = (kind: RuleSetInfo['kind'] | undefined, na: number, nab: number): boolean =>
  (kind === 'interval' ? na : nab) >= MIN_REPORT_ROWS;

export interface ReportOptions {
  /** Includes in the report the rules on fewer than 5 rows. Default: false. */
  keepSmallRules?: boolean;
  /** The maximum number of rules in a report. A larger set keeps its statistics and its best rules. Default: 2,000,000. */
  reportRules?: number;
}

export const reportSpecs: OptionSpecs<ReportOptions> = {
  keepSmallRules: {
    ...defineBooleanOption('include in a report the rules on fewer than 5 rows, which can disclose those rows'),
    notFor: ['nonReportOutput'],
  },
  reportRules: {
    ...defineIntegerOption('the maximum number of rules in a report; the best are kept (default: 2000000)', 100),
    notFor: ['nonReportOutput'],
  },
};
