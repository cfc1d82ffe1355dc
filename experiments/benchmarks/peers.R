# The R peers. Usage: Rscript peers.R JOB TABLE SIZE CORES
# Prints the seconds from reading the file to the answer, then the score or NaN, then the selected columns.
suppressPackageStartupMessages({
  library(data.table)
  library(doParallel)
  library(glmnet)
  library(leaps)
  library(pls)
  library(ranger)
})
arguments <- commandArgs(trailingOnly = TRUE)
size <- as.integer(arguments[3])
cores <- as.integer(arguments[4])
registerDoParallel(cores)
pls.options(parallel = cores)

start <- Sys.time()
frame <- fread(arguments[2], nThread = cores)
y <- frame$target
fold <- frame$fold + 1
x <- as.matrix(frame[, !intersect(c("target", "event", "fold"), names(frame)), with = FALSE])

lasso <- function(family) {
  fit <- cv.glmnet(x, y, family = family, foldid = fold, parallel = TRUE)
  list(score = NaN, selected = colnames(x)[coef(fit, s = "lambda.min")[-1] != 0])
}

answer <- switch(arguments[1],
  lasso = lasso("gaussian"),
  l1_logistic = lasso("binomial"),
  cox_lasso = {
    fit <- cv.glmnet(x, survival::Surv(y, frame$event), family = "cox", foldid = fold, parallel = TRUE,
                     type.measure = "C", cox.ties = "efron")
    list(score = max(fit$cvm), selected = colnames(x)[as.vector(coef(fit, s = "lambda.min") != 0)])
  },
  pls = {
    scaled <- scale(x)
    fit <- plsr(y ~ scaled, ncomp = size, validation = "CV", segments = split(seq_along(y), fold))
    errors <- fit$validation$pred[, 1, size] - y
    list(score = mean(sqrt(tapply(errors^2, fold, mean))), selected = colnames(x))
  },
  forest = {
    fit <- ranger(x = x, y = factor(y), num.trees = 500, importance = "impurity", num.threads = cores,
                  oob.error = FALSE, write.forest = FALSE, seed = 1)
    list(score = NaN, selected = names(sort(fit$variable.importance, decreasing = TRUE))[1:size])
  },
  exhaustive = {
    # leaps ranks subsets by their training error, so the folds can choose only the size.
    errors <- sapply(unique(fold), function(held) {
      fit <- regsubsets(x[fold != held, ], y[fold != held], nvmax = size)
      sapply(1:size, function(k) {
        slopes <- coef(fit, k)
        sqrt(mean((cbind(1, x[fold == held, names(slopes)[-1]]) %*% slopes - y[fold == held])^2))
      })
    })
    list(score = NaN, selected = names(coef(regsubsets(x, y, nvmax = size), which.min(rowMeans(errors))))[-1])
  }
)
seconds <- as.numeric(Sys.time() - start, units = "secs")
writeLines(c(format(seconds, digits = 15), format(answer$score, digits = 15), answer$selected))
