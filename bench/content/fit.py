"""usage: fit.py PAGES.jsonl TREES.bin

Fits the trees of the `content` plugin. Each line of the input is a page: its `type`, its true `text`, and the plugin's
evidence. plugins/content/src/trees.rs describes the output.
"""

import json
import struct
import sys
from collections import Counter
from pathlib import Path
from typing import Any

import lightgbm
import numpy
from labels import f1, labels, words

SETTINGS = {
    "objective": "cross_entropy",
    "num_iterations": 400,
    "learning_rate": 0.04,
    "num_leaves": 32,
    "min_data_in_leaf": 40,
    "min_sum_hessian_in_leaf": 4,
    "feature_fraction": 0.25,
    "lambda_l2": 30,
    "max_bin": 31,
    "extra_trees": True,
    "use_missing": False,
    "seed": 1,
    "deterministic": True,
    "num_threads": 1,
    "verbose": -1,
}
# Articles are half of the web and a seventh of the corpus. The pages of the second corpus are all news.
TYPE_WEIGHTS = {"article": 2.0, "news": 0.7}
# A page teaches nothing if even the best choice of its lines scores less, as when its text is hidden.
LEAST_REACHABLE = 0.6
LEAF = 0xFFFF


def weights(page: dict[str, Any], shares: list[float]) -> list[float]:
    """How much each line counts: more if it is long, and so that short and long pages count alike."""
    counts = [len(words(line)) for line in page["lines"]]
    sizes = [max(count, 0.3) ** 0.8 for count in counts]
    scale = 200 * TYPE_WEIGHTS.get(page["type"], 1.0) / (30 + float(numpy.dot(sizes, shares)))

    # The true text of a long thread often breaks off. The posts after that must not teach the trees to stop early.
    content: Counter[int] = Counter()
    for kin, count, share in zip(page["kin"], counts, shares, strict=True):
        content[kin] += round(count * share)
    last = max((line for line, share in enumerate(shares) if share > 0.7 and counts[line] > 5), default=0)

    def is_cut_off(line: int) -> bool:
        return line > last and shares[line] < 0.5 and content[page["kin"][line]] > 0.3 * content.total()

    return [0.0 if is_cut_off(line) else size * scale for line, size in enumerate(sizes)]


def pack(node: dict[str, Any], after: int = 0) -> bytes:
    """A subtree, after which its tree has `after` more nodes."""
    if "leaf_value" in node:
        return struct.pack("<HHf", LEAF, after + 1, node["leaf_value"])
    right = pack(node["right_child"], after)
    left = pack(node["left_child"], after + len(right) // 8)
    return struct.pack("<HHf", node["split_feature"], len(left) // 8 + 1, node["threshold"]) + left + right


def main(source: str, output: str) -> None:
    rows, targets, row_weights = [], [], []
    for page in map(json.loads, Path(source).read_text().rstrip("\n").split("\n")):
        shares = labels(page["lines"], page["text"])
        best = [line for line, share in zip(page["lines"], shares, strict=True) if share > 0.5]
        if page["measures"] and best and f1(best, page["text"]) > LEAST_REACHABLE:
            rows.append(numpy.array(page["measures"], numpy.float32))
            targets += shares
            row_weights += weights(page, shares)
    model = lightgbm.train(SETTINGS, lightgbm.Dataset(numpy.vstack(rows), numpy.array(targets), weight=row_weights))
    Path(output).write_bytes(b"".join(pack(tree["tree_structure"]) for tree in model.dump_model()["tree_info"]))
    print(f"fitted to {len(targets)} lines of {len(rows)} pages")


if __name__ == "__main__":
    main(*sys.argv[1:])
