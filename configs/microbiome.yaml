# Finds the microbes that mark colitis, in a made-up OTU table. docs/how-to-read-laboratory-files.md explains it.
data:
  path: ../experiments/data/gut.tsv
  transpose: true                              # microbes in rows, samples in columns
  join: ../experiments/data/gut-samples.csv    # a row for each sample, matched by id
  target: diagnosis
  positive: colitis
  ignore: treated                              # it follows from the diagnosis
preprocess: clr                                # of the microbes alone, not of the sheet's age
model: logistic
methods:
  all-features: {strategy: all}
  filter: {strategy: rank, scorer: anova_f, features: {max: 10}, size_rule: one_se}
  lasso: {strategy: embedded, scorer: lasso}
