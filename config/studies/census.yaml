# The census study of the unexpectedness paper, with unit weights and with Bachelors weighing 7.
# Make census.csv from the UCI Adult files with config/prepare_census.py, then:
#   rulekit run config/studies/census.yaml --set data=census.csv
name: census
data: census.csv
min_support: 0.2
min_confidence: 0.2
by: du
cases:
  - name: census-unit
    ontology: ../census.yaml
  - name: census-bachelors
    ontology: ../census-bachelors.yaml
