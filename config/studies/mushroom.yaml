# Which attributes of a mushroom tell its class? The general measure, over its order α and the trust a in the data.
# The data is UCI Mushroom with a header row, whose first column is named class:
#   rulekit run config/studies/mushroom.yaml --set data=mushroom.csv
name: mushroom
data: mushroom.csv
layout: table
source: attributes
consequent: class
by: general
sweep:
  general.alpha: [0.5, 1, 1.5, 2]
  general.a: [0, 0.5, 1]
