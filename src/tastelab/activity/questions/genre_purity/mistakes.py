"""The mistakes that the checks know by name."""

from tastelab.activity.mistakes import Mistake

_COSINES = "unit @ unit.T"

genre_purity = [
    Mistake(
        "A title as its own nearest title",
        "Every title has cosine 1 with itself, so the purity is 1 whatever the factors.",
        "Would random factors get a lower purity from your function?",
        {"np.fill_diagonal(table, -np.inf)": ""},
    ),
    Mistake(
        "Dot product instead of cosine",
        "Long vectors win every dot product. Genre is a direction, so take the lengths out.",
        "What happens to your answer if one title's vector is doubled?",
        {_COSINES: "item_factors @ item_factors.T"},
    ),
    Mistake(
        "Distance instead of cosine",
        "Two titles can point the same way and still lie far apart. Compare directions.",
        "Are [1, 0] and [5, 0] close?",
        {_COSINES: "-np.linalg.norm(item_factors[:, None] - item_factors, axis=2)"},
    ),
    Mistake(
        "A title's own cosine set to 0",
        "When all its other cosines are negative, the title still picks itself. Use a value "
        "that can never win.",
        "What is the lowest that a cosine can be?",
        {"-np.inf": "0"},
    ),
]
