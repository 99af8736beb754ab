"""The built-in policies, a file for each family.

Support files are private, but for those that pickles name: custom_states, given_numbers, learner
and trained_model.
"""

import pkgutil
from importlib import import_module

# A stored learner gives only the name of its policy's class, so every class must be loaded.
for _module in pkgutil.iter_modules(__path__):
    import_module(f"{__name__}.{_module.name}")
