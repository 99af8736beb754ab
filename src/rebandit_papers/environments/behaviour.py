"""What real people chose, as a bandit: an arm pays if the person chose it."""

import numpy as np
import pandas as pd
from scipy.cluster.vq import kmeans
from scipy.spatial.distance import cdist
from scipy.special import softmax

from rebandit._utils import seeds
from rebandit._utils.files import PathLike
from rebandit_papers.environments.labelled import TableModel, standard_features

# So many visit these areas that showing one of them to everybody would be hard to beat.
_MOST_POPULAR = 7


def read_web_visits(path: PathLike, n_arms: int = 30, n_others: int = 135) -> TableModel:
    """The arms are the next most visited areas, and the context is a constant and other visits.

    The defaults give R6B's shape. The arms are shuffled, since a learner's first ties would
    otherwise go to the most popular.
    """
    visits = pd.read_csv(path, keep_default_na=False)
    users, areas = (pd.factorize(visits[name], sort=True)[0] for name in visits.columns)
    visited = np.zeros((users.max() + 1, areas.max() + 1), dtype=bool)
    visited[users, areas] = True
    ranked = np.argsort(-visited.sum(axis=0), kind="stable")
    places = np.arange(_MOST_POPULAR, _MOST_POPULAR + n_arms)
    arms = seeds.generator(0, "web visits").permutation(ranked[places])
    others = visited[:, np.delete(ranked, places)[:n_others]]
    features = np.ascontiguousarray(np.column_stack([np.ones(len(visited)), others]))
    return TableModel(features, np.ascontiguousarray(visited[:, arms], np.float64))


def with_memberships(model: TableModel, n_clusters: int = 5) -> TableModel:
    """R6A's shape: half of the users, each as memberships of clusters and a constant.

    All is fitted on the other half. A ridge regression predicts each arm's reward, k-means clusters
    the directions of those predictions, and a Gaussian kernel gives memberships that add up to 1.
    """
    rng = seeds.generator(0, "memberships")
    fitting, kept = np.array_split(rng.permutation(len(model.features)), 2)
    known = model.features[fitting]
    gram = known.T @ known + np.eye(known.shape[1])
    tastes = model.features @ np.linalg.solve(gram, known.T @ model.means[fitting])
    tastes /= np.linalg.norm(tastes, axis=1, keepdims=True)
    centres, _ = kmeans(tastes[fitting], n_clusters, seed=rng)
    distances = cdist(tastes, centres, "sqeuclidean")
    memberships = softmax(-distances[kept] / distances[fitting].min(axis=1).mean(), axis=1)
    return TableModel(np.column_stack([memberships, np.ones(len(kept))]), model.means[kept])


def read_insurance(path: PathLike) -> TableModel:
    """The arms are kinds of policy, and the context describes the customer's neighbourhood."""
    table = pd.read_csv(path)
    held = table.filter(like="holds_")
    return TableModel(standard_features(table.drop(columns=held.columns)), held.to_numpy(float))
