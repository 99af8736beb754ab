"""Simulated daily files in Yahoo's formats."""

from itertools import pairwise
from pathlib import Path

import numpy as np

from rebandit_papers.environments.front_page import FrontPage
from rebandit_papers.yahoo.write import write_yahoo

VISITS_A_PORTION = 44_000
DAYS = {"r6a": ["20090501", "20090502"], "r6b": ["20111002", "20111003"]}


def write_days(dataset: str, visits: int, n_days: int, folder: Path) -> list[Path]:
    page = FrontPage(dataset, visits, max(2, visits // VISITS_A_PORTION), seed=0)
    paths = [folder / f"{page.kind.stem}.{day}.gz" for day in DAYS[dataset][:n_days]]
    bounds = np.linspace(0, visits, n_days + 1, dtype=int).tolist()
    for path, span in zip(paths, pairwise(bounds), strict=True):
        write_yahoo(page.logs(*span), page.kind, path)
    return paths
