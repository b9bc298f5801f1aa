"""Every error that watcher raises. A message says what happened, where, and what to do."""


class WatcherError(Exception):
    """watcher itself failed at something."""

    exit_code = 1


class UsageError(WatcherError):
    """Bad usage or configuration."""

    exit_code = 2


class BusyError(WatcherError):
    """Another process holds the data folder."""

    exit_code = 75


class StoreError(WatcherError):
    """The database or Redis cannot be used."""


class AwayError(StoreError):
    """The database or Redis does not answer now, and may later."""


class DeliveryError(WatcherError):
    """A channel did not take a digest. The message never holds a secret."""


class PageError(WatcherError):
    """A reply holds no usable page. The message is the `reason` of a failed check."""
