"""All settings: the configuration file, watch options and watch lists."""
