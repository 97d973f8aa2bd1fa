# The food example of the unexpectedness paper: three given rules, in the order of their DU.
#   rulekit run config/studies/food.yaml
name: food
rules: ../food-rules.txt
ontology: ../food.yaml
by: du
