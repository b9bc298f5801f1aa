"""The part of a page's tree that holds its blocks, as arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from lxml.etree import _Element as Element
from numpy.typing import NDArray

from watcher.model.content import Block

Array = NDArray[Any]
Columns = dict[str, Array]
Numbers = dict[Element | None, int]  # the node of each element, in the order of the nodes


@dataclass(frozen=True, slots=True)
class Layout:
    """Node 0 stands for the document, and is its own parent. A node's blocks lie side by side."""

    tags: list[str]
    names: list[str]  # class, id, role and itemprop
    makes: Array  # equal for nodes of one tag and first class
    parent: Array
    start: Array  # the node's first block
    end: Array  # the one after its last
    owner: Array  # for each block, its node

    def total(self, values: Array) -> Array:
        """For each node, the sum of a value over all the blocks in it."""
        sums = np.concatenate(([0.0], np.cumsum(values, dtype=np.float64)))
        total: Array = sums[self.end] - sums[self.start]
        return total

    def own(self, values: Array) -> Array:
        """The same with nested blocks taken out."""
        return np.bincount(self.owner, values, len(self.parent))

    def along_path(self, combine: Callable[[Array, Array], Array], values: Array) -> Array:
        """For each node, a value combined over it and its ancestors. Node 0 must hold a neutral one."""
        above = self.parent
        while True:
            values = combine(values, values[above])
            if not above.any():
                return values
            above = above[above]

    def nearest(self, chosen: Array) -> Array:
        """For each node, the closest of itself and its ancestors that is chosen, or node 0."""
        # Nodes are numbered from the top down, so the closest has the highest number.
        return self.along_path(np.maximum, np.arange(len(chosen)) * chosen)

    def ancestors(self, count: int) -> list[Array]:
        """For each block, the ever larger boxes around it. Wrappers that add no text are passed over."""
        size = self.end - self.start
        above = self.parent[self.nearest(size[self.parent] > size)]
        levels = [np.where(size[self.owner] > 1, self.owner, above[self.owner])]
        while len(levels) < count:
            levels.append(above[levels[-1]])
        return levels


def lay_out(blocks: Sequence[Block]) -> tuple[Layout, Numbers]:
    """The blocks' layout, and each element's node. Those are returned apart, as they keep the tree alive."""
    numbers: Numbers = {None: 0}
    tags, names, parent, start, owner = [""], [""], [0], [0], []
    kinds: dict[tuple[str, str], int] = {}
    makes = [0]
    for index, block in enumerate(blocks):
        element, unseen = block.element, []
        while element not in numbers and element is not None:
            unseen.append(element)
            element = element.getparent()
        number = numbers[element]
        for element in reversed(unseen):
            parent.append(number)
            number = numbers[element] = len(tags)
            tag, get = str(element.tag), element.get
            classes = get("class", "")
            tags.append(tag)
            names.append(f"{classes} {get('id', '')} {get('role', '')} {get('itemprop', '')}"[:300])
            makes.append(
                kinds.setdefault((tag, classes.partition(" ")[0].rstrip("0123456789")), len(kinds) + 1)
            )
            start.append(index)
        owner.append(number)
    end = [0] * len(tags)
    for index, number in enumerate(owner, 1):
        end[number] = index
    for number in range(len(tags) - 1, 0, -1):
        if end[number] > end[parent[number]]:
            end[parent[number]] = end[number]
    arrays = (np.array(each, np.intp) for each in (makes, parent, start, end, owner))
    return Layout(tags, names, *arrays), numbers


def shifted(values: Array, by: int) -> Array:
    """Each block's neighbour's value, or -1 past the page's ends."""
    moved = np.full(len(values), -1, np.float32)
    if by > 0:
        moved[:-by] = values[by:]
    else:
        moved[-by:] = values[:by]
    return moved


def window(values: Array, before: int, after: int) -> Array:
    """The sum over each block and that many of its neighbours."""
    sums = np.cumsum(np.concatenate((np.zeros(before + 1), values, np.zeros(after))))
    return sums[before + after + 1 :] - sums[: len(values)]


def groups(*keys: Array) -> Array:
    """Numbers that are equal where all the keys are."""
    joined = np.zeros(len(keys[0]), np.int64)
    for key in keys:
        joined = joined * 1_000_003 + key
    return np.unique(joined, return_inverse=True)[1]


def group_total(group: Array, values: Array) -> Array:
    total: Array = np.bincount(group, values)[group]
    return total
