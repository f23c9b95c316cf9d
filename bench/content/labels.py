"""Scores text as the benchmark does, and tells from a page's true text which of its lines are content."""

import re
from collections import Counter

# How many words in a row have to agree.
SHINGLE = 4


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def f1(lines: list[str], truth: str) -> float:
    got, wanted = Counter(words("\n".join(lines))), Counter(words(truth))
    total = got.total() + wanted.total()
    return 2 * (got & wanted).total() / total if total else 1.0


def labels(lines: list[str], truth: str) -> list[float]:
    """For each line, the share of it that is in `truth`."""
    wanted = words(truth)
    shingles = {tuple(wanted[at : at + SHINGLE]) for at in range(len(wanted))}
    whole_lines = {tuple(words(line)) for line in truth.splitlines()}
    split = [tuple(words(line)) for line in lines]
    stream = [word for line in split for word in line]
    covered = [False] * len(stream)
    for at in range(len(stream) - SHINGLE + 1):
        if tuple(stream[at : at + SHINGLE]) in shingles:
            covered[at : at + SHINGLE] = [True] * SHINGLE

    shares, at = [], 0
    for line in split:
        shares.append(1.0 if line and line in whole_lines else sum(covered[at : at + len(line)]) / max(len(line), 1))
        at += len(line)

    # Of lines that the page has more often than the truth, those count whose neighbours do.
    places: dict[tuple[str, ...], list[int]] = {}
    for index, line in enumerate(split):
        if shares[index]:
            places.setdefault(line, []).append(index)
    support = [sum(shares[max(index - 3, 0) : index + 4]) for index in range(len(lines))]
    joined = f" {'  '.join(wanted)} "
    for line, indices in places.items():
        uses = max(joined.count(f" {'  '.join(line)} "), 1)
        for index in sorted(indices, key=lambda index: -support[index])[uses:]:
            shares[index] = 0.0
    return shares
