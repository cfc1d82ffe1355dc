# Asks which proteins really bear on relapse, in a made-up table. docs/how-to-find-real-features.md explains it.
data: {path: ../experiments/data/proteins.csv, target: relapse}
model: logistic
permutations: 19   # the fewest that can show p = 0.05; use 999 for a paper
methods:
  discover: {strategy: {name: discover, fdr: 0.1}}
