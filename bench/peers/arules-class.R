# Times arules on class rules: the labelled rows of a table, every column but one as categories.
#   Rscript arules-class.R FILE TARGET IGNORED MIN_COUNT MIN_CONFIDENCE      Prints one JSON line.
suppressMessages(library(arules))
args <- commandArgs(TRUE)
reading <- system.time({
  table <- read.csv(args[1], colClasses = "factor", na.strings = c("NA", ""), check.names = FALSE)
  table <- table[!is.na(table[[args[2]]]), names(table) != args[3]]
})[["elapsed"]]
mining <- system.time({
  rows <- as(table, "transactions")
  limits <- list(supp = (as.numeric(args[4]) - 0.5) / length(rows), conf = as.numeric(args[5]), minlen = 2, maxlen = 100, maxtime = 0)
  classes <- list(rhs = paste0(args[2], "=", levels(table[[args[2]]])), default = "lhs")
  rules <- suppressWarnings(apriori(rows, parameter = limits, appearance = classes, control = list(verbose = FALSE)))
})[["elapsed"]]
cat(sprintf('{"rules": %d, "examples": %.0f, "reading": %.3f, "mining": %.3f}\n',
  length(rules), sum(as.numeric(quality(rules)$count)), reading, mining))
