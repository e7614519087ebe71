"""Union-find over the rows of an array."""


class DisjointSets:
    """Sets of the rows from 0 to ``count - 1``, each of which starts in a set by itself.

    A set is represented by its lowest row. Callers rely on that, and SciPy's ``DisjointSet`` does
    not offer it: there, the representative of the larger set wins.
    """

    def __init__(self, count: int) -> None:
        self._parents = list(range(count))

    def find(self, row: int) -> int:
        """Return the lowest row of the set that holds `row`."""
        parents = self._parents
        while (parent := parents[row]) != row:
            # Path halving: skipping to the grandparent makes the next search shorter.
            grandparent = parents[parent]
            parents[row] = grandparent
            row = grandparent
        return row

    def merge(self, first: int, second: int) -> None:
        """Join the sets that hold two rows."""
        lower, higher = sorted((self.find(first), self.find(second)))
        self._parents[higher] = lower

    def representatives(self) -> list[int]:
        """Return the lowest row of each set, in order."""
        return [row for row, parent in enumerate(self._parents) if parent == row]
