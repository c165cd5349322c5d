"""Users' histories, as rows of a code table."""

from pathlib import Path

import numpy as np
import pandas as pd

from recsight import data
from recsight.arrays import Ints
from recsight.data import files
from recsight.data.dataset import per_user
from recsight.diagnosis.codes import CodeTable, lists_by_id


def read_histories(source: str | Path, table: CodeTable) -> list[Ints]:
    """Each user's rows of `table`, oldest first, from whatever `data.resolve` takes.

    It also reads the inter.json of LETTER and LC-Rec, whose users keep the file's order.
    """
    lists = None
    if Path(source).is_file():
        with files.opened(Path(source)) as stream:
            lists = lists_by_id(stream.read())
    if lists is None:
        dataset = data.resolve(source)
        ids, places = dataset.items["item_id"].to_numpy(), np.concatenate(dataset.sequences)
        lengths = np.array([len(sequence) for sequence in dataset.sequences])
    else:
        lengths = lists.map(len).to_numpy()
        if not lengths.all():
            raise ValueError(f"{source}: user {lists.map(len).idxmin()!r} has no items")
        places, ids = pd.factorize(lists.explode().to_numpy())

    rows = table.item_ids.astype(str).get_indexer(pd.Index(ids))[places]
    if len(unknown := pd.unique(places[rows < 0])):
        raise ValueError(
            f"{source}: the table of codes lacks {len(unknown):,} of its items, such as "
            f"{ids[unknown[0]]!r}. The table's ids look like {str(table.item_ids[0])!r}"
        )
    return per_user(rows, lengths)
