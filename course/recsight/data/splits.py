"""Which rows a model trains on, and which are held out to judge it."""

import sys
from dataclasses import dataclass
from weakref import WeakSet

import numpy as np

from recsight.arrays import Ints
from recsight.data.dataset import Dataset, per_user

TEST_SHARE = 0.2
VALIDATION_SHARE = 0.1  # of what the test leaves

_counted_aloud: WeakSet[Dataset] = WeakSet()  # one run splits its data several times


@dataclass(frozen=True, eq=False)
class Holdout:
    """For each user, what the model may see and the one item that came next."""

    histories: list[Ints]
    targets: Ints

    def __repr__(self) -> str:
        return f"Holdout of {len(self.targets):,} users"


@dataclass(frozen=True, eq=False)
class LeaveOneOut:
    """The three parts line up: position i in each is user `users[i]` of the data set."""

    train: list[Ints]
    validation: Holdout
    test: Holdout
    users: Ints

    def __repr__(self) -> str:
        return (
            f"Leave-one-out split of {len(self.users):,} users: {_count(self.train):,} training "
            "rows, and one validation and one test item each"
        )


@dataclass(frozen=True, eq=False)
class RandomSplit:
    """For each user of the data set, three disjoint arrays of item rows, in ascending order."""

    train: list[Ints]  # never empty
    validation: list[Ints]  # empty for many users with short histories
    test: list[Ints]  # can be empty for a user with under five items

    def __repr__(self) -> str:
        return (
            f"Random split of {len(self.train):,} users: {_count(self.train):,} training, "
            f"{_count(self.validation):,} validation and {_count(self.test):,} test rows"
        )


def leave_one_out(dataset: Dataset) -> LeaveOneOut:
    """Hold out each user's last item for the test, and the one before it for validation.

    That takes three rows, so users with fewer are left out of every part, and counted aloud.
    """
    users = np.flatnonzero([len(sequence) >= 3 for sequence in dataset.sequences])
    if not len(users):
        raise ValueError(f"{dataset.name} has no user with the 3 rows that leave-one-out needs")
    if (short := len(dataset.sequences) - len(users)) and dataset not in _counted_aloud:
        _counted_aloud.add(dataset)
        print(f"Users left out for having fewer than 3 rows: {short:,}", file=sys.stderr)
    sequences = [dataset.sequences[user] for user in users]

    def holdout(from_end: int) -> Holdout:
        targets = np.array([sequence[-from_end] for sequence in sequences])
        return Holdout([sequence[:-from_end] for sequence in sequences], targets)

    validation = holdout(2)
    return LeaveOneOut(validation.histories, validation, holdout(1), users)


def random_split(dataset: Dataset, seed: int = 0) -> RandomSplit:
    """Deal each user's distinct items out at random: 20% test, a tenth of the rest validation.

    Counts are rounded at random, so that the shares hold overall however short the histories:
    a user due 0.4 validation items gets one with chance 0.4. One item always stays for training.
    """
    rng = np.random.default_rng(seed)
    user_count, item_count = len(dataset.sequences), len(dataset.items)
    owners = np.repeat(np.arange(user_count), [len(sequence) for sequence in dataset.sequences])
    # Repeats go first, or one pair could land in both training and test.
    pairs = np.sort(owners * item_count + np.concatenate(dataset.sequences))
    users, items = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], item_count)
    lengths = np.bincount(users, minlength=user_count)

    def share(fraction: float, of: Ints) -> Ints:
        return np.minimum((fraction * of + rng.random(user_count)).astype(int), of - 1)

    tested = share(TEST_SHARE, lengths)
    held_out = tested + share(VALIDATION_SHARE, lengths - tested)
    # Each row's place in a shuffle of its user's rows.
    shuffled = np.lexsort((rng.random(len(users)), users))
    place = shuffled - (np.cumsum(lengths) - lengths)[users]
    in_test, in_train = place < tested[users], place >= held_out[users]
    train, validation, test = (
        per_user(items[chosen], np.bincount(users[chosen], minlength=user_count))
        for chosen in (in_train, ~in_train & ~in_test, in_test)
    )
    return RandomSplit(train, validation, test)


def _count(sequences: list[Ints]) -> int:
    return sum(map(len, sequences))
