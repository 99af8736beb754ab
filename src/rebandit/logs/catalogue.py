"""What a log knows of its arms' features beyond the numbers."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from rebandit.logs.coding import Coding


class Catalogue(NamedTuple):
    """How the items' columns were coded, and the features of listed items that were `unshown`."""

    coding: Coding
    unshown: Mapping[str, list[float]]

    @classmethod
    def from_plain(cls, plain: Mapping[str, Any]) -> "Catalogue":
        return cls(Coding.from_plain(plain["coding"]), plain["unshown"])

    def plain(self) -> dict[str, Any]:
        """What JSON can hold."""
        return {"coding": self.coding.plain(), "unshown": dict(self.unshown)}
