"""The real data sets in resources/, by name."""

from rebandit._utils.files import PathLike
from rebandit_papers.environments.labelled import TableModel, read_labelled


def read_dataset(name: str, path: PathLike) -> TableModel:
    if not name.startswith(("web_visits", "insurance")):
        return read_labelled(path)
    from rebandit_papers.environments import behaviour  # slow to import

    if name == "insurance":
        return behaviour.read_insurance(path)
    model = behaviour.read_web_visits(path)
    return behaviour.with_memberships(model) if name.endswith("r6a") else model
