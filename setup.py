"""Builds the egg that `scrapyd-deploy` uploads. pip does not use this file; see pyproject.toml."""

from runpy import run_path

from setuptools import Distribution, find_packages, setup


class Egg(Distribution):
    def parse_config_files(self, *_arguments: object, **_options: object) -> None:
        """pyproject.toml describes the wheel, and would override the entry point that Scrapyd needs."""


setup(
    distclass=Egg,
    name="watcher",
    version=run_path("watcher/__init__.py")["__version__"],
    package_dir={"": "deploy", "watcher": "watcher"},
    packages=find_packages(include=["watcher", "watcher.*"]),
    py_modules=["watcher_egg"],
    package_data={"": ["**/*"]},  # the model, templates and Redis scripts
    exclude_package_data={"": ["*.pyc"]},
    entry_points={"scrapy": ["settings = watcher_egg"]},
    options={"install_lib": {"compile": False}},  # Python reads no __pycache__ in a zip
    zip_safe=True,
)
