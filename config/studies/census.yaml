# The census study of the unexpectedness paper, with unit weights and with Bachelors weighing 7.
#   python config/prepare_census.py adult.data adult.test census.csv
#   rulekit run config/studies/census.yaml --set data=census.csv
# Bachelors is in 16% of the records, so at this support its weight only rescales DU. Add --set min_support=0.05 to
# see rules move.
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
