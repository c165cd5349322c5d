"""The practice shop: invented products and simulated shoppers, for when no real data is on disk.

A shopper has two favourite departments and a favourite style (taste, which BPR can learn), and
often follows a purchase with the next step of its routine from the same brand (order, which TIGER
can learn). The rest is best sellers and whims.
"""

import random
from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate, product

import numpy as np
import pandas as pd

from recsight.arrays import Ints
from recsight.data.dataset import Dataset

NAME = "practice-shop"
SHOPPERS = 3000
DAY = 86_400

# Each department's kinds of product, in the order in which people tend to need them.
ROUTINES = {
    "Baking": ("Mixing Bowl", "Whisk", "Cake Tin", "Cooling Rack", "Piping Bag"),
    "Camping": ("Tent", "Sleeping Bag", "Stove", "Lantern", "Hammock"),
    "Cats": ("Cat Basket", "Food Dish", "Scratching Post", "Toy Mouse", "Grooming Comb"),
    "Coffee": ("Espresso Beans", "Grinder", "Moka Pot", "Milk Frother", "Cup Set"),
    "Cycling": ("Helmet", "Bike Lock", "Tyre Pump", "Repair Kit", "Pannier"),
    "Gardening": ("Seed Tray", "Trowel", "Watering Can", "Trellis", "Pruning Shears"),
    "Guitar": ("Guitar Strings", "Tuner", "Capo", "Songbook", "Amplifier"),
    "Hair Care": ("Shampoo", "Conditioner", "Hair Mask", "Hairbrush", "Hair Dryer"),
    "Knitting": ("Yarn", "Needles", "Pattern Book", "Stitch Markers", "Blocking Mat"),
    "Painting": ("Sketchbook", "Watercolours", "Brush Set", "Easel", "Picture Frame"),
    "Running": ("Trainers", "Socks", "Water Bottle", "Stopwatch", "Foam Roller"),
    "Skin Care": ("Cleanser", "Toner", "Serum", "Moisturiser", "Sunscreen"),
}
BRAND_STARTS = ("Alder", "Bram", "Cinder", "Dapple", "Elm", "Fenn", "Gorse", "Hazel", "Ink", "Juni")
BRAND_ENDS = ("wisp", "quill", "nook", "mere", "fold", "thorp")
BRANDS_PER_DEPARTMENT = 5
STYLES = ("Everyday", "Deluxe")

Label = tuple[str | int, ...]  # what the products on one shelf have in common


@dataclass(frozen=True)
class Product:
    department: str
    step: int
    brand: str
    style: str
    appeal: float


class Shelf:
    """Some products to choose among, each as likely as it is appealing."""

    def __init__(self, rows: list[int], products: list[Product]) -> None:
        self.rows = rows
        self.totals = list(accumulate(products[row].appeal for row in rows))

    def pick(self, rng: random.Random) -> int:
        return rng.choices(self.rows, cum_weights=self.totals)[0]


def practice_shop() -> Dataset:
    """600 invented products and 3,000 simulated shoppers, the same on every machine."""
    # Python promises the same stream from random() in every version, which NumPy does not.
    rng = random.Random(0)
    products = _stock(rng)
    shelves = _shelves(products)
    sequences: list[Ints] = [np.array(_shop(rng, products, shelves)) for _ in range(SHOPPERS)]
    kinds = [ROUTINES[item.department][item.step] for item in products]
    items = pd.DataFrame(
        [
            (f"P{row:03}", f"{p.brand} {p.style} {kind}", p.brand, f"{p.department} > {kind}")
            for row, (p, kind) in enumerate(zip(products, kinds, strict=True))
        ],
        columns=["item_id", "title", "brand", "categories"],
    )
    user_ids = [f"shopper{user:04}" for user in range(SHOPPERS)]
    timestamps = [np.array(_visits(rng, len(sequence)), dtype=float) for sequence in sequences]
    return Dataset(NAME, sequences, items, user_ids, timestamps)


def _stock(rng: random.Random) -> list[Product]:
    names = [start + end for start, end in product(BRAND_STARTS, BRAND_ENDS)]
    brands = iter(sorted(names, key=lambda _: rng.random()))
    products = []
    for department, routine in ROUTINES.items():
        for _ in range(BRANDS_PER_DEPARTMENT):
            brand = next(brands)
            for step, style in product(range(len(routine)), STYLES):
                appeal = 1 / (0.06 + rng.random())  # a few best sellers and a long tail
                products.append(Product(department, step, brand, style, appeal))
    return sorted(products, key=lambda _: rng.random())  # so that a row number gives nothing away


def _shelves(products: list[Product]) -> dict[Label, Shelf]:
    groups: dict[Label, list[int]] = defaultdict(list)
    for row, item in enumerate(products):
        groups[()].append(row)
        groups[item.department, item.style].append(row)
        groups[item.department, item.step].append(row)
        groups[item.brand, item.step].append(row)
    return {key: Shelf(rows, products) for key, rows in groups.items()}


def _shop(rng: random.Random, products: list[Product], shelves: dict[Label, Shelf]) -> list[int]:
    """One shopper's purchases: at least five, all different."""
    main, other = rng.choices(list(ROUTINES), k=2)
    style = rng.choices(STYLES)[0]
    bought = [shelves[main, style].pick(rng)]
    while len(bought) < 5 or rng.random() < 0.84:
        last = products[bought[-1]]
        next_step = (last.step + 1) % len(ROUTINES[last.department])
        habits: list[Label] = [
            (last.brand, next_step),
            (last.department, next_step),
            (main, style),
            (other, style),
            (),  # anything in the shop
        ]
        choice = shelves[rng.choices(habits, weights=(25, 15, 30, 20, 10))[0]].pick(rng)
        if choice not in bought:
            bought.append(choice)
    return bought


def _visits(rng: random.Random, purchases: int) -> list[int]:
    """The day of each purchase. About a third fall on the same day as the one before."""
    first = 19_000 + int(365 * rng.random())
    gaps = [max(0, int(45 * rng.random()) - 14) for _ in range(purchases - 1)]
    return [day * DAY for day in accumulate(gaps, initial=first)]
