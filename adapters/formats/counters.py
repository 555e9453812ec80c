"""A list item's number as it is shown: 4, d, D, iv or IV."""

_ROMAN = (
    (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"),
    (40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
)  # fmt: skip


def counter(number: int, style: str) -> str:
    """`style` is how the first item looks: "a", "A", "i", "I", "01" or "1"."""
    if style.lower() not in ("a", "i") or not 0 < number < 4000:
        return str(number).zfill(len(style))
    if style.lower() == "a":
        rounds, place = divmod(number - 1, 26)
        text = chr(ord("a") + place) * (rounds + 1)
    else:
        text = ""
        for value, letters in _ROMAN:
            times, number = divmod(number, value)
            text += letters * times
    return text.upper() if style.isupper() else text
