"""Each view of a tracked list is what it would be without notes, and looks only at what is new."""

import random
from contextlib import suppress
from functools import partial
from itertools import chain, count

import pytest

from kustomize_engine.workspace.blocks import blocks_of
from kustomize_engine.workspace.memo import Memos, memoised
from kustomize_engine.workspace.tracked import Tracked, tracked
from kustomize_ls.lsp.engine_thread import Interrupted


def digits(number):
    return list(str(number))


def is_odd(number):
    return number % 2


def tens(number):
    return number // 10


def views(blocks, notes):
    numbers = Tracked(blocks, notes, keeps=True)
    by_digit = numbers.index(digits)

    def first_with_its_last_digit(number):
        return by_digit[str(number)[-1]][0], [str(number)[-1]]

    def has_a_successor(number):
        return number + 1 in numbers, [number + 1]

    return (
        numbers.map(str).items,
        numbers.map(digits).flat().items,
        numbers.filter(is_odd),
        numbers.collect(digits),
        numbers.pick(is_odd),
        list(chain(*numbers.sorted(digits))),
        list(chain(*numbers.sorted(tens))),
        list(by_digit.items()),
        by_digit.having("17"),
        numbers.join("first", first_with_its_last_digit, digits).items,
        numbers.join("next", has_a_successor, lambda number: [number]).items,
    )


def edited(chance, blocks):
    """It shares the blocks that it does not change."""
    blocks, number = blocks.copy(), chance.randrange(len(blocks))
    items = blocks[number] = blocks[number].copy()
    new = chance.choice(sorted(set(range(1000)).difference(*blocks)))
    at = chance.randrange(len(items) + 1)
    match chance.choice([*["replace", "insert", "delete"] * 3, "move", "swap", "split", "drop"]):
        case "replace":
            items[at : at + 1] = [new]
        case "insert":
            items.insert(at, new)
        case "delete":
            del items[at : at + 1]
        case "split":
            blocks[number : number + 1] = items[:at], items[at:]
        case "drop" if blocks[1:]:
            del blocks[number]
        case kind if items:
            moved, other = items.pop(), chance.randrange(len(blocks))
            if kind == "swap":
                items.append(new)
            blocks[other] = [moved, *blocks[other][kind == "swap" :]]
    return blocks


@pytest.mark.parametrize("size", [3, 20, 300])
def test_any_notes_give_the_views_of_none(size):
    chance, notes = random.Random(size), {}
    versions = [blocks_of(chance.sample(range(1000), size))]
    for _ in range(300):
        versions.append(edited(chance, chance.choice(versions[-2:])))
        assert views(versions[-1], notes) == views([[*chain(*versions[-1])]], {})


@pytest.mark.parametrize("edit", [[5, 500, 7], [5, 500, 6, 7], [7, 500, 5]])
def test_only_a_new_item_is_looked_at(edit):
    seen, notes = [], {}
    tracked([5, 6, 7, *range(1000, 1300)], notes).map(seen.append)
    seen.clear()
    tracked([*edit, *range(1000, 1300)], notes).map(seen.append)
    assert seen == [500]


def test_a_join_looks_again_at_those_that_asked_for_what_changed():
    seen, notes = [], {}

    def look(number):
        seen.append(number)
        return None, [number + 1]

    for items in ([1, 2, 3, 4], [1, 2, 9, 4]):
        seen.clear()
        Tracked([items], notes, keeps=True).join("next", look, lambda number: [number])
    assert seen == [2, 9]


def test_other_inputs_give_another_view():
    notes = {}
    assert [Tracked([[2]], notes, keeps=True).map(pow, power)[0] for power in (2, 3)] == [4, 8]


def interrupted(action, after):
    """Its result, or None if it reaches more checkpoints than that."""
    memos, passed = Memos(), count()

    def checkpoint():
        if next(passed) > after:
            raise Interrupted

    memos.checkpoint = checkpoint
    with suppress(Interrupted):
        return memoised(lambda _: action())(memos)


@pytest.mark.parametrize("earlier", [[], [range(1000, 1200)]], ids=["first", "all items are new"])
@pytest.mark.parametrize(
    "view",
    [Tracked.map, lambda numbers, look: numbers.join("", lambda n: (look(n), []), digits)],
    ids=["map", "join"],
)
def test_a_long_pass_gives_way_after_each_block_and_goes_on_from_there(view, earlier):
    seen, notes, progress = [], {}, []

    def look(number):
        seen.append(number)
        return -number

    for numbers in earlier:
        view(tracked(numbers, notes), look)
    seen.clear()
    for _ in range(4):
        result = interrupted(lambda: view(tracked(range(200), notes), look), after=0)
        progress.append(len(seen))
    assert progress == [64, 128, 192, 200]
    assert result.items == [-number for number in range(200)]


def test_an_interrupted_pass_is_of_no_use_for_other_inputs():
    numbers = tracked(range(200))
    assert interrupted(lambda: numbers.map(pow, 2), after=1) is None
    assert numbers.map(pow, 3).items == [number**3 for number in range(200)]


def test_the_notes_of_interrupted_passes_give_the_views_of_none():
    chance, notes = random.Random(0), {}
    for _ in range(40):
        blocks = blocks_of(chance.sample(range(1000), 300))
        for _ in range(chance.randrange(12)):
            blocks = edited(chance, blocks)
            interrupted(partial(views, blocks, notes), after=chance.randrange(12))
        assert views(blocks, notes) == views([[*chain(*blocks)]], {})
