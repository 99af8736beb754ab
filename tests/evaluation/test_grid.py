import pytest

import rebandit as rb


@pytest.mark.parametrize("threads", [1, 3])
def test_every_point_is_scored_and_the_first_of_the_best_wins(threads):
    grid = {"alpha": [0, 1, 2], "ridge": [1, 2]}
    found = rb.grid_search(rb.LinUCB, grid, lambda p: -abs(p.alpha - 1), threads=threads)
    assert found.values.tolist() == [-1, -1, 0, 0, -1, -1]
    assert found.best == rb.LinUCB(alpha=1, ridge=1)
    assert found.settings == found.points[2]


@pytest.mark.parametrize(
    ("grid", "score", "message"),
    [({"alpha": []}, 0, "alpha"), ({"alpha": 1}, 0, "alpha"), ({"alpha": [1]}, "nan", "finite")],
)
def test_bad_grids_and_scores_are_refused(grid, score, message):
    with pytest.raises(rb.InputError, match=message):
        rb.grid_search(rb.LinUCB, grid, lambda policy: float(score))
