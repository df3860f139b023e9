"""Editing a text while remembering where each character came from."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

Change = tuple[int, int, str]  # New text for a range of characters.


class EditedText:
    """A text after changes that are sorted and do not overlap, with the way back to the original's offsets."""

    def __init__(self, original: str, changes: Iterable[Change]) -> None:
        # An empty change at the very start spares the look-ups a special case.
        self._starts, self._ends, self._old_starts, self._old_ends = (array("q", [-1]) for _ in range(4))
        parts: list[str] = []
        copied = length = 0
        for start, end, new in changes:
            parts += original[copied:start], new
            length += start - copied + len(new)
            copied = end
            if len(new) != end - start:
                self._starts.append(length - len(new))
                self._ends.append(length)
                self._old_starts.append(start)
                self._old_ends.append(end)
        self.text = "".join([*parts, original[copied:]])

    def original(self, start: int, end: int) -> tuple[int, int]:
        """The original of a range that is not empty. What was deleted next to the range stays outside it."""
        first, last = bisect_right(self._starts, start) - 1, bisect_left(self._starts, end) - 1
        past_first, past_last = start - self._ends[first], end - self._ends[last]
        return (
            self._old_starts[first] if past_first < 0 else self._old_ends[first] + past_first,
            self._old_ends[last] + max(past_last, 0),
        )
