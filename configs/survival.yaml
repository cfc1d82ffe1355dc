# Finds a prognostic signature in a made-up cohort. docs/how-to-predict-survival.md explains it.
data:
  path: ../experiments/data/tumours.csv
  target: {time: months, event: status}
methods:
  all-features: {strategy: all, model: {name: cox, alpha: [1, 30, 1000]}}
  lasso: {strategy: embedded, scorer: lasso, size_rule: one_se}
  beyond-the-clinic: {strategy: discover, keep: [age, stage]}   # genes that add to age and stage
