import {
  type MineItemsetsOptions,
  type MineOptions,
  mine,
  mineItemsets,
  mineSpecGroups,
  mineSpecs,
} from '../../api/mine.js';
import { checkItemsetOutput, inputSpecs, writeSpecs } from '../../api/output.js';
import { checkApplicability } from '../../core/options.js';
import { runSpecs } from '../../core/run.js';
import { type Command, forwardOptions } from '../command.js';
import { createFileLoader } from '../input.js';
import {
  checkRuleDestination,
  emitItemsets,
  emitRules,
  type RuleOutputOptions,
  ruleOutputSpecs,
} from '../rule-output.js';

export const command: Command<MineOptions & MineItemsetsOptions & RuleOutputOptions> = {
  arguments: { '<file>': 'baskets or a table; - reads standard input' },
  options: { ...mineSpecGroups, Input: inputSpecs, Output: { ...ruleOutputSpecs, ...runSpecs } },
  examples: [
    'rulescope mine baskets.csv',
    'rulescope mine baskets.csv --min-support 0.1% --min-confidence 0.5 -o rules.csv',
    'rulescope mine baskets.csv --top 20 --by leverage --non-redundant --alpha 0.05',
    'rulescope mine table.csv --target class --max-length 4',
  ],
  async run([path], options) {
    const { itemsets, output, format } = options;
    const loadData = createFileLoader(path, options);
    const mineOptions = forwardOptions(options, mineSpecs);
    if (itemsets === undefined) {
      checkRuleDestination(options);
      return emitRules(await mine(loadData, mineOptions), options);
    }
    checkApplicability(options, writeSpecs, 'itemsets');
    if (output !== undefined || format) checkItemsetOutput(output ?? `itemsets.${format}`, options);
    return emitItemsets(await mineItemsets(loadData, { ...mineOptions, itemsets }), options);
  },
};
