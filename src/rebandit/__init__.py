"""Compiled contextual bandits, and offline evaluation of policies that learn.

__init__.pyi lists the public names; every submodule is internal. Each name is imported on first
use, so that drawing a figure or printing --help loads no numba.
"""

import lazy_loader

__version__ = "0.1.0"
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
