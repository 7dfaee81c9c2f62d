// Runs the manual's R recipe, and compares its rules with those of arules.
import { beforeAll, expect, it } from 'vitest';
import { createWorkspace, readManualCode } from './support.js';

const { runR } = createWorkspace();
const LABELS = ['=1+1', '007', '7', 'jam, apricot', 'crème', 'the "best"', '-x ', 'NA'];

const CHECKS = String.raw`
compare_with_arules <- function(baskets, support) {
  ours <- as_arules(mine_rules(baskets, min_support = support), baskets)
  theirs <- apriori(baskets, list(support = support, confidence = 0.5, minlen = 2), control = list(verbose = FALSE))
  recount <- interestMeasure(ours, names(quality(ours)), baskets, reuse = FALSE)
  list(size = length(ours), isSameSet = setequal(ours, theirs), recount = all.equal(quality(ours), recount),
       labels = unique(unlist(as(items(ours), "list"))))
}
set.seed(1)
labels <- c(${LABELS.map((label) => JSON.stringify(label))})
awkward <- transactions(replicate(200, labels[runif(length(labels)) < 0.5], simplify = FALSE))
frame <- data.frame(code = factor(rep(c("007", "7"), c(6, 4))), size = rep(c("a, b", "é"), c(6, 4)))
cat("\n", jsonlite::toJSON(auto_unbox = TRUE, list(
  groceries = compare_with_arules(Groceries, 0.001),
  awkward = compare_with_arules(awkward, 0.1),
  frame = mine_rules(frame, target = "size", min_count = 1)[c("antecedent", "consequent", "nab")],
  error = tryCatch(mine_rules(frame, min_count = 0), error = conditionMessage),
  leftFiles = list.files(tempdir(), "arrow$")
)))`;

let results;
beforeAll(() => {
  const output = runR(readManualCode('r') + CHECKS);
  results = JSON.parse(output.slice(output.lastIndexOf('\n')));
});

it("converts the rules of Groceries to arules' own", () => {
  expect(results.groceries).toMatchObject({ size: 5668, isSameSet: true, recount: true });
});

it('keeps awkward labels', () => {
  expect(results.awkward).toMatchObject({ isSameSet: true, recount: true });
  expect(results.awkward.labels.sort()).toEqual(LABELS.toSorted());
});

it('mines a data frame', () => {
  expect(results.frame.toSorted((a, b) => b.nab - a.nab)).toEqual([
    { antecedent: 'code=007', consequent: 'size=a, b', nab: 6 },
    { antecedent: 'code=7', consequent: 'size=é', nab: 4 },
  ]);
});

it("stops with the command's error, and removes its files", () => {
  expect(results).toMatchObject({ error: 'min_count must be an integer of at least 1; got 0.', leftFiles: [] });
});
