# The food example of the unexpectedness paper: 16 concepts, depth 3.
# Tomato, Beef and Mutton stand in for three leaves whose names are not known.
concepts:
  Food:
    Vegetable-dishes:
      Fruit: [Apple, Kiwi]
      Vegetables: [Carrots, Pepper, Tomato]
    Meat:
      Red Meat: [Beef, Mutton]
      White meat: [Turkey, Chicken]
