"""Make one table from the UCI Adult files, with the columns and bins of census.yaml.

python config/prepare_census.py adult.data adult.test census.csv
"""

import argparse

import numpy as np
import pandas as pd

COLUMNS = [
    *("age", "workclass", "fnlwgt", "education", "education-num", "marital-status", "occupation", "relationship"),
    *("race", "sex", "capital-gain", "capital-loss", "hours-per-week", "native-country", "income"),
]
UNUSED = ["fnlwgt", "capital-gain", "capital-loss", "hours-per-week", "native-country"]
BINS = {
    "age": ([30, 50], ["<30", "[30,50)", ">=50"]),
    "education-num": ([9, 13, 15], ["<9", "[9,13)", "[13,15)", ">=15"]),
}

parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
parser.add_argument("adult_data", type=argparse.FileType())
parser.add_argument("adult_test", type=argparse.FileType())
parser.add_argument("output", nargs="?", default="census.csv")
paths = parser.parse_args()

# adult.test starts with a line that is no record, and ends each income with a full stop.
files = paths.adult_data, paths.adult_test
parts = [pd.read_csv(file, names=COLUMNS, skipinitialspace=True, comment="|", na_values="?") for file in files]
census = pd.concat(parts).drop(columns=UNUSED)
census["income"] = census["income"].str.rstrip(".")
for column, (cuts, labels) in BINS.items():
    census[column] = pd.cut(census[column], [-np.inf, *cuts, np.inf], right=False, labels=labels)
census.to_csv(paths.output, index=False)
