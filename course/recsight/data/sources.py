"""The public data sets behind the course: where they come from, and how to know them."""

import logging
import os
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pooch
import requests

from recsight.data import store
from recsight.data.dataset import Dataset
from recsight.data.reader import read

ADDRESS = "https://snap.stanford.edu/data/amazon/productGraph/categoryFiles/"
TIMEOUT = (4, 30)  # seconds to connect, and to wait for the next bytes


@dataclass(frozen=True)
class Source:
    category: str | None  # its name in Amazon's files; None if it may not be downloaded
    item_hash: str  # the start of each hash, for the rows that the shipped models saw
    sequence_hash: str


SOURCES = {
    "beauty": Source("Beauty", "31140825c483062b", "0d18b54aad34cced"),
    "sports": Source("Sports_and_Outdoors", "2d5d3af5d0035c95", "810ccf77ca9fd798"),
    "toys": Source("Toys_and_Games", "8034e22529e24542", "d570cfe49b67e57a"),
    "yelp": Source(None, "7df2df39ca2369f6", "2ade8cf3a1f0ea3f"),
}


def download(name: str) -> Dataset:
    """Fetch and read an Amazon category. RECSIGHT_MIRROR can name another address for the files."""
    if name not in SOURCES:
        raise ValueError(
            f"Only beauty, sports and toys can be downloaded. To prepare a file of your own, "
            f"run `recsight data {name} FILE`"
        )
    category = SOURCES[name].category
    if category is None:
        raise ValueError(f"Yelp's terms allow no automatic download. {store.HOW_TO_GET[name]}")
    address = (os.environ.get("RECSIGHT_MIRROR") or ADDRESS).rstrip("/")
    file_names = [f"reviews_{category}_5.json.gz", f"meta_{category}.json.gz"]
    by_hand = f"fetch the files yourself and run `recsight data {name} {' '.join(file_names)}`"
    with tempfile.TemporaryDirectory(prefix="recsight-") as scratch:
        try:
            reviews, metadata = (_fetch(f"{address}/{file}", Path(scratch)) for file in file_names)
            return checked(read(reviews, metadata, name=name))
        except ValueError as error:
            cause = str(error).replace(scratch + os.sep, f"{address}/")
            raise ValueError(f"{cause}. Nothing was saved. Try again, or {by_hand}") from error


def checked(dataset: Dataset) -> Dataset:
    """Hold a data set that bears one of our names to what the shipped models were trained on."""
    source = SOURCES.get(dataset.name)
    if source is None:
        return dataset
    if source.category:
        if not dataset.item_hash.startswith(source.item_hash):
            raise ValueError(
                f"these {len(dataset.items):,} items are not those of Amazon {source.category} "
                f"(2014, 5-core), which the name {dataset.name!r} is kept for"
            )
        dataset = _ties_by_item(dataset)
    if note := difference(dataset):
        print(f"Note: {note}.", file=sys.stderr)
    return dataset


def difference(dataset: Dataset) -> str | None:
    """How a data set differs from the one of its name behind the shipped results, if at all."""
    source = SOURCES.get(dataset.name)
    if source and not dataset.item_hash.startswith(source.item_hash):
        return "its item list differs from the shipped models', so train your own on it"
    if source and not dataset.sequence_hash.startswith(source.sequence_hash):
        return "the shipped models fit it, but some histories differ, so figures may too"
    return None


def _ties_by_item(dataset: Dataset) -> Dataset:
    """Amazon's times are whole days. Published work orders a day's reviews by item id."""
    if dataset.timestamps is None:
        return dataset
    pairs = zip(dataset.sequences, dataset.timestamps, strict=True)
    return replace(dataset, sequences=[items[np.lexsort((items, days))] for items, days in pairs])


def _fetch(url: str, folder: Path) -> Path:
    print(f"Downloading {url}", file=sys.stderr)
    pooch.get_logger().setLevel(logging.WARNING)
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=TIMEOUT, chunk_size=2**16)
    try:
        # No file hash is published: `checked` tests the content instead.
        return Path(pooch.retrieve(url, None, url.rpartition("/")[2], folder, None, downloader))
    except requests.HTTPError as error:
        raise ValueError(str(error)) from error
    except requests.exceptions.ChunkedEncodingError as error:
        raise ValueError(f"{url}: the download was cut off") from error
    except requests.RequestException as error:
        raise ValueError(f"{url} can't be reached ({type(error).__name__})") from error
