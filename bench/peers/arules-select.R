# Times arules' pruning and testing of rules that it has just mined, excluding reading and mining.
#   Rscript arules-select.R FILE MIN_COUNT MIN_CONFIDENCE      Prints one JSON line.
suppressMessages(library(arules))
args <- commandArgs(TRUE)
baskets <- read.transactions(args[1], sep = " ", quote = "")
# Rules with an empty antecedent are mined too, since is.redundant can only compare with rules that it is given.
limits <- list(supp = (as.numeric(args[2]) - 0.5) / length(baskets), conf = as.numeric(args[3]), minlen = 1, maxlen = 100, maxtime = 0)
all <- suppressWarnings(apriori(baskets, parameter = limits, control = list(verbose = FALSE)))
has_antecedent <- size(lhs(all)) > 0
# A ratio of two rounded supports would break ties between equal confidences.
quality(all)$confidence <- quality(all)$count / round(quality(all)$coverage * length(baskets))
rules <- all[has_antecedent]

pruning <- system.time(redundant <- is.redundant(all))[["elapsed"]]
testing <- system.time(significant <- is.significant(rules, baskets, alpha = 0.01, adjust = "holm"))[["elapsed"]]
cat(sprintf('{"rules": %d, "nonRedundant": %d, "significant": %d, "pruning": %.3f, "testing": %.3f}\n',
  length(rules), sum(!redundant[has_antecedent]), sum(significant), pruning, testing))
