"""Schema changes: modules named `mNNNN_topic`, each with `upgrade(op)`, applied once in that order."""

import pkgutil


def names() -> list[str]:
    """In the order in which they are applied."""
    return sorted(module.name for module in pkgutil.iter_modules(__path__))
