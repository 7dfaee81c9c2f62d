import { createDiagnostic, type Diagnostic } from '../../core/diagnostics.js';
import { RuleSet, type RuleSetInfoUpdate } from '../../rules/rule-set.js';
import type { Boxes } from './boxes.js';
import type { BoxSpace } from './problem.js';
import { buildClassRules, buildRuleColumns, type ClassRules } from './rule-columns.js';
import type { SearchRequest } from './search-request.js';

/** Collects the relevant boxes of each class into one rule set. */
export class IntervalRuleSetBuilder {
  /** Whether some class had more distinct values than modalities. */
  isReduced = false;
  size = 0;
  private readonly classes: ClassRules[] = [];
  private readonly request: SearchRequest;

  constructor(request: SearchRequest) {
    this.request = request;
  }

  async addClass(space: BoxSpace, boxes: Boxes): Promise<ClassRules> {
    const classRules = await buildClassRules(space, boxes, this.request.runOptions);
    this.isReduced ||= space.isReduced;
    this.size += boxes.size;
    this.classes.push(classRules);
    return classRules;
  }

  /** `info.thresholds` are those that the driver chose. The thresholds of the request override them. */
  build(info: RuleSetInfoUpdate = {}): RuleSet {
    const { request } = this;
    const thresholds = { ...info.thresholds };
    for (const [name, value] of Object.entries({ ...request.thresholds, modalities: request.modalities })) {
      if (value !== undefined) thresholds[name] = value;
    }
    if (thresholds.modalities === Infinity) thresholds.modalities = 'all';
    const columns = buildRuleColumns(this.classes, request.namedConditions);
    const rules = new RuleSet({ ...columns, n: request.n, info: request.info });
    return rules.mergeInfo({ ...info, thresholds });
  }
}

export function createTimeLimitNote({ timeLimit = Infinity }: SearchRequest): Diagnostic {
  return createDiagnostic(
    'time-limit-reached',
    'Partial result: the time limit of {timeLimit} s stopped the search. Each rule is relevant, but others are missing.',
    { timeLimit },
  );
}
