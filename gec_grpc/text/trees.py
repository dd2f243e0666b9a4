"""A dependency tree over the tokens of a passage."""

from collections.abc import Container, Sequence

ROOT = -1


class Tree:
    """Relations are those of Universal Dependencies. A token that was not parsed has none."""

    def __init__(
        self, heads: Sequence[int], relations: Sequence[str], certainty: Sequence[float]
    ) -> None:
        self.heads = heads
        self.relations = relations
        # The chance that a token's head and relation are both right.
        self.certainty = certainty
        self._children: dict[int, list[int]] = {}
        for index, head in enumerate(heads):
            self._children.setdefault(head, []).append(index)

    def children(self, head: int, relations: Container[str] | None = None) -> list[int]:
        found = self._children.get(head, [])
        return [i for i in found if relations is None or self.relations[i] in relations]

    def subtree(self, head: int) -> set[int]:
        """Each token takes its likeliest head, so there may be cycles."""
        reached, pending = {head}, [head]
        while pending:
            fresh = set(self.children(pending.pop())) - reached
            reached |= fresh
            pending += fresh
        return reached
