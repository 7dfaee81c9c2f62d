# Usage: Rscript ripper.R TRAIN.csv
# Fits Weka's RIPPER to the column `target`, and prints the seconds that fitting alone took.
suppressMessages(library(RWeka))
frame <- read.csv(commandArgs(TRUE)[1], na.strings = "", colClasses = c(target = "character"))
for (column in names(frame)) if (!is.numeric(frame[[column]])) frame[[column]] <- factor(as.integer(factor(frame[[column]])))
cat(system.time(JRip(target ~ ., frame, na.action = NULL))[["elapsed"]], "\n")
