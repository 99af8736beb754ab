"""From a raw row, in whatever form, to the context that its log would have given it."""

from contextlib import suppress
from typing import Any

import numpy as np

from rebandit import checks
from rebandit.errors import InputError
from rebandit.logs.coding import Coding
from rebandit.readers.spelling import parsed
from rebandit.service.row_forms import named_cells
from rebandit.service.sparse_rows import SparseRows
from rebandit.service.table_rows import TableRows


class RowCoder:
    def __init__(self, coding: Coding) -> None:
        self._coding, self.width = coding, coding.width
        self._rows: Any = SparseRows(coding) if coding.sparse else TableRows(coding)

    def code(self, row: Any) -> Any:
        """A vector is taken to be coded already."""
        try:
            return self._rows.code(row) if type(row) is dict else self._code_other(row)
        except RecursionError:
            raise InputError("the row's lists or records are nested too deeply") from None

    def code_block(self, rows: Any) -> Any:
        """What `code` would give for each, or None if they must be taken one by one."""
        with suppress(InputError, KeyError, OverflowError, RecursionError, TypeError):
            if not isinstance(rows, np.ndarray):
                return None if self._coding.sparse else self._rows.code_block(rows)
            if rows.shape[1] == self.width:
                return checks.finite_array("rows", rows, ("rows", "features"))
        return None

    def _code_other(self, row: Any) -> Any:
        if isinstance(row, str) and self._coding.sparse:
            record = parsed(row)
            return self._rows.code(record if isinstance(record, dict) else row)
        if (cells := named_cells(row)) is not None:
            return self._rows.code(cells)
        wanted = f"a row must be a dict of columns, or {self._coding.width} coded features"
        try:
            vector = checks.finite_array("a row without names", row, ("features",))
        except InputError as error:
            raise InputError(f"{wanted}, but {error}") from None
        if len(vector) != self._coding.width:
            raise InputError(f"{wanted}, not {len(vector)}")
        return vector
