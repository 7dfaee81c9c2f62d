# Usage: PATH=ENV/bin:$PATH Rscript regression-peers.R TABLES.csv DIR > regression-peers.csv
# Fits rpart with its defaults to each numeric target. conditions counts the splits of the tree.
library(rpart)
args <- commandArgs(TRUE)
tables <- read.csv(args[1], colClasses = "character")
cat("name,split,peer,rmse,conditions,seconds\n")
for (name in tables$name[tables$positive == ""]) for (split_index in 1:3) {
  parts <- lapply(c("train", "test"), function(part) read.csv(file.path(args[2], sprintf("%s-%d-%s.csv", name, split_index, part)), na.strings = ""))
  frame <- do.call(rbind, parts)
  for (column in names(frame)) if (!is.numeric(frame[[column]])) frame[[column]] <- factor(frame[[column]])
  is_train <- seq_len(nrow(frame)) <= nrow(parts[[1]])
  seconds <- system.time(model <- rpart(target ~ ., frame[is_train, ], method = "anova", xval = 0))[["elapsed"]]
  rmse <- sqrt(mean((predict(model, frame[!is_train, ]) - frame$target[!is_train])^2))
  cat(sprintf("%s,%d,rpart,%.6g,%d,%.2f\n", name, split_index, rmse, sum(model$frame$var != "<leaf>"), seconds))
}
