# Mines rules with arules and times only its write(), with the measures that apriori() gives.
#   Rscript arules-write.R FILE MIN_COUNT MIN_CONFIDENCE OUTPUT      Prints one JSON line.
suppressMessages(library(arules))
args <- commandArgs(TRUE)
baskets <- read.transactions(args[1], sep = " ", quote = "")
limits <- list(supp = (as.numeric(args[2]) - 0.5) / length(baskets), conf = as.numeric(args[3]), minlen = 2, maxlen = 100, maxtime = 0)
rules <- suppressWarnings(apriori(baskets, parameter = limits, control = list(verbose = FALSE)))
time <- system.time(write(rules, args[4], sep = ","))
cat(sprintf('{"rules": %d, "seconds": %.3f, "cpu": %.3f}\n', length(rules), time[["elapsed"]], time[["user.self"]] + time[["sys.self"]]))
