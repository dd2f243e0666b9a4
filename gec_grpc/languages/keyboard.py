"""Which keys lie side by side."""


class Keyboard:
    def __init__(self, *rows: str) -> None:
        self._keys = {k: (y, x + y / 2) for y, row in enumerate(rows) for x, k in enumerate(row)}

    def are_neighbours(self, first: str, second: str) -> bool:
        (y1, x1), (y2, x2) = self._keys.get(first, (9, 0)), self._keys.get(second, (-9, 0))
        return abs(y1 - y2) <= 1 and abs(x1 - x2) <= 1
