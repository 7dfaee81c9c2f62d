import { type EvaluateOptions, evaluate, evaluateSpecs } from '../../api/evaluate.js';
import { inputSpecs } from '../../api/output.js';
import { filterSpecs } from '../../api/select.js';
import { type Command, forwardOptions } from '../command.js';
import { joinParagraphs } from '../format/layout.js';
import { formatRules } from '../format/listing.js';
import { formatEvaluation } from '../format/metrics.js';
import { createFileLoader, RULES_HELP } from '../input.js';
import { checkRuleDestination, emitRules, type RuleOutputOptions, ruleOutputSpecs } from '../rule-output.js';

export const command: Command<EvaluateOptions & RuleOutputOptions> = {
  arguments: { '<rules>': RULES_HELP, '<data>': 'the baskets or the table to count them on; - reads standard input' },
  options: { 'Selection, on the new counts': filterSpecs, Input: inputSpecs, Output: ruleOutputSpecs },
  examples: [
    'rulescope evaluate model.jsonl test.csv',
    'rulescope evaluate rules.csv next-month.csv',
    'rulescope evaluate rules.csv next-month.csv --alpha 0.05 -o confirmed.csv',
  ],
  async run([rulesPath, dataPath], options) {
    checkRuleDestination(options);
    const loadRules = createFileLoader(rulesPath, options, 'rules');
    const loadData = createFileLoader(dataPath, options, 'data');
    const rules = await evaluate(loadRules, loadData, forwardOptions(options, evaluateSpecs));
    const { metrics, model } = rules.info;
    if (!metrics) return emitRules(rules, options);
    const isListed = options.show !== undefined || (options.output === undefined && rules.size !== model?.ruleCount);
    const report = joinParagraphs([isListed ? [formatRules(rules, options)] : [], ...formatEvaluation(metrics)]);
    return emitRules(rules, options, { extraJson: { metrics }, report });
  },
};
