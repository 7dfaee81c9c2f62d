# Mines rules across the levels of a taxonomy, with addAggregate and filterAggregate.
#   Rscript arules-taxonomy.R groceries BASKETS TAXONOMY                 Exports the Groceries of arules and its categories.
#   Rscript arules-taxonomy.R mine BASKETS TAXONOMY MIN_COUNT MIN_CONFIDENCE [RULES]
# BASKETS has a comma-separated basket on each line, and TAXONOMY the columns item and parent. `mine` prints one JSON
# line, and writes each rule to RULES as its sorted antecedent, its consequent and nab.
suppressMessages(library(arules))
args <- commandArgs(TRUE)
if (args[1] == "groceries") {
  data(Groceries)
  items <- itemInfo(Groceries)
  writeLines(vapply(LIST(Groceries), paste, "", collapse = ","), args[2])
  # Some categories have the name of an item.
  write.csv(data.frame(item = items$labels, parent = paste(items$level2, "(category)")), args[3], row.names = FALSE)
  quit()
}

start <- Sys.time()
baskets <- read.transactions(args[2], sep = ",", quote = "")
taxonomy <- read.csv(args[3])
# read.transactions trims labels.
itemInfo(baskets)$parent <- taxonomy$parent[match(itemLabels(baskets), trimws(taxonomy$item))]
extended <- addAggregate(baskets, "parent", postfix = "")
limits <- list(supp = (as.numeric(args[4]) - 0.5) / length(baskets), conf = as.numeric(args[5]), minlen = 2, maxlen = 100, maxtime = 0)
rules <- filterAggregate(apriori(extended, parameter = limits, control = list(verbose = FALSE)))
seconds <- as.numeric(Sys.time() - start, units = "secs")
cat(sprintf('{"rules": %d, "seconds": %.3f}\n', length(rules), seconds))

if (length(args) > 5) {
  antecedents <- vapply(LIST(lhs(rules)), function(labels) paste(sort(labels, method = "radix"), collapse = ","), "")
  writeLines(paste(antecedents, unlist(LIST(rhs(rules))), quality(rules)$count, sep = "|"), args[6])
}
