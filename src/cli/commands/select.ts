import { inputSpecs } from '../../api/output.js';
import { filterSpecs, type SelectOptions, select } from '../../api/select.js';
import { type Command, forwardOptions } from '../command.js';
import { createFileLoader, RULES_HELP } from '../input.js';
import { checkRuleDestination, emitRules, type RuleOutputOptions, ruleOutputSpecs } from '../rule-output.js';

export const command: Command<SelectOptions & RuleOutputOptions> = {
  arguments: { '<rules>': `${RULES_HELP}; - reads standard input` },
  options: { Selection: filterSpecs, Input: { rows: inputSpecs.rows }, Output: ruleOutputSpecs },
  examples: [
    'rulescope select rules.csv --non-redundant --where "lift>=2" --top 20',
    'rulescope select rules.csv --non-redundant --why "butter and eggs -> milk"',
    'rulescope select arules.csv --alpha 0.05 --search-items 169 -o sound.csv',
  ],
  async run([path], options) {
    checkRuleDestination(options);
    const rules = await select(createFileLoader(path, options, 'rules'), forwardOptions(options, filterSpecs));
    // The notes that are strings were stored in the file, and are not printed again.
    return emitRules(rules, options, { notes: rules.info.diagnostics.filter((note) => typeof note !== 'string') });
  },
};
