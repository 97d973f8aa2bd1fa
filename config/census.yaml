# The census ontology of the unexpectedness paper: 81 concepts, depth 3, every weight 1.
# Attribute and value names are those of the UCI Adult data. The bins are age=30,50 and education-num=9,13,15.
concepts:
  census-income:
    Personal:
      age: ["<30", "[30,50)", ">=50"]
      marital-status: [Divorced, Married-AF-spouse, Married-civ-spouse, Married-spouse-absent, Never-married,
                       Separated, Widowed]
      relationship: [Husband, Not-in-family, Other-relative, Own-child, Unmarried, Wife]
      race: [Amer-Indian-Eskimo, Asian-Pac-Islander, Black, Other, White]
      sex: [Female, Male]
    Education:
      education: [Preschool, 1st-4th, 5th-6th, 7th-8th, 9th, 10th, 11th, 12th, HS-grad, Some-college, Assoc-voc,
                  Assoc-acdm, Bachelors, Masters, Prof-school, Doctorate]
      education-num: ["<9", "[9,13)", "[13,15)", ">=15"]
    Work:
      workclass: [Federal-gov, Local-gov, Never-worked, Private, Self-emp-inc, Self-emp-not-inc, State-gov,
                  Without-pay]
      occupation: [Adm-clerical, Armed-Forces, Craft-repair, Exec-managerial, Farming-fishing, Handlers-cleaners,
                   Machine-op-inspct, Other-service, Priv-house-serv, Prof-specialty, Protective-serv, Sales,
                   Tech-support, Transport-moving]
      income: ["<=50K", ">50K"]
