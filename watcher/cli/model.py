"""`watcher model`: training and measuring the block classifier and the judges."""

from __future__ import annotations

from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from watcher.cli.options import AsJson
from watcher.cli.output import say, say_json, table, warn
from watcher.errors import UsageError
from watcher.history.drafts import drafting
from watcher.words.plurals import count_of

if TYPE_CHECKING:
    from watcher.training.evaluate import Figures

app = typer.Typer()
commands = typer.Typer(
    no_args_is_help=True, help="Train and measure the models that find content, noise and prices."
)
app.add_typer(commands, name="model")

Folders = Annotated[
    list[Path], typer.Argument(metavar="FOLDER...", help="Labelled pages: truth.json and ID.html[.gz].")
]
Pairs = Annotated[
    Path, typer.Argument(metavar="PAIRS", help="Labelled pairs of snapshots, a folder for each page.")
]
Output = Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="Where the model goes.")]
Credit = Annotated[str, typer.Option(metavar="TEXT", help="Whose pages and labels; kept in the model.")]


@commands.command()
def dataset(
    folders: Folders,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="NAME.arff or NAME.csv.")],
) -> None:
    """Write each block's features and class, as ARFF (for Weka) or CSV."""
    from watcher.training.corpus import read_corpus
    from watcher.training.dataset import write_arff, write_csv

    write = {".arff": write_arff, ".csv": write_csv}.get(output.suffix.lower())
    if write is None:
        raise UsageError(f"The name {output} must end in .arff or .csv.")
    with drafting(output) as draft, draft.open("w", encoding="utf-8") as file:
        examples = read_corpus(folders, warn)
        blocks = write(examples, file)
    say(f"Wrote {count_of(blocks, 'block')} of {count_of(len(examples), 'page')} to {output}.")


@commands.command()
def train(folders: Folders, output: Output, credit: Credit = "") -> None:
    """Train a model. The same pages give the same model."""
    _need_libraries()
    from watcher.training.corpus import read_corpus
    from watcher.training.train import train as fit

    with drafting(output) as draft:
        examples = read_corpus(folders, warn)
        size = draft.write_bytes(fit(examples, credit).to_bytes())
    say(f"Trained on {count_of(len(examples), 'page')}; wrote {size / 1000:,.0f} KB to {output}.")
    say(f"To use it, put this in the configuration: model = '{output.resolve()}'")


@commands.command()
def train_judge(
    pairs: Pairs,
    folders: Folders,
    output: Output,
    credit: Credit = "",
    generated: Annotated[int, typer.Option(min=20, metavar="N", help="How many pages to generate.")] = 3000,
) -> None:
    """Train the judge of edits, and measure it on sites that are left out."""
    _need_libraries()
    from watcher.training.judge import fit

    with drafting(output) as draft:
        judge, score = fit.train(fit.collect(pairs, folders, generated), credit)
        size = draft.write_bytes(judge.to_bytes())
    say(f"Wrote {size / 1000:,.0f} KB to {output}. An edit is noise from {judge.threshold:.2f} on.")
    say(f"False alarms on sites that were left out: {score.false_alarms} of {score.same} pairs.")
    say(f"Misses: {len(score.missed)} of {score.changed}. {', '.join(score.missed)}")


@commands.command()
def train_errors(pairs: Pairs, folders: Folders, output: Output, credit: Credit = "") -> None:
    """Train the judge of error pages, and measure it on sites that are left out."""
    _need_libraries()
    from watcher.documents.classifier.trees import pack
    from watcher.training.error_pages import fit

    with drafting(output) as draft:
        trees, score = fit.train(fit.collect(pairs, folders))
        size = draft.write_bytes(pack({"errors": trees}, {"credit": credit}))
    say(f"Wrote {size / 1000:,.0f} KB to {output}.")
    say(f"On sites that were left out, {score.passed} of {score.errors} error pages passed,")
    say(f"and {score.refused} of {score.pages:,} real pages were refused.")


@commands.command()
def train_prices(
    folders: Folders,
    output: Output,
    credit: Credit = "",
    generated: Annotated[int, typer.Option(min=20, metavar="N", help="How many pages to generate.")] = 1200,
) -> None:
    """Train the judge of prices, and measure it on shops that are left out."""
    _need_libraries()
    from watcher.documents.classifier.trees import pack
    from watcher.training.prices import examples, fit
    from watcher.training.prices.generated import generate

    with drafting(output) as draft:
        pages, found = examples.collect(folders)
        found += generate(generated)
        size = draft.write_bytes(pack(fit.fit(found), {"credit": credit}))
        scores = fit.validate(pages, found)
    shops = count_of(len({page.shop for page in pages}), "shop")
    say(f"Trained on {count_of(len(pages), 'page')} of {shops}; wrote {size / 1000:,.0f} KB to {output}.")
    rows = [[name, *map(str, (s.right, s.given, s.wanted)), f"{s.f1:.3f}"] for name, s in scores.items()]
    table(["Shops left out", "Right", "Given", "Wanted", "F1"], rows)


@commands.command()
def evaluate(
    folders: Folders,
    folds: Annotated[int, typer.Option(min=2, metavar="N", help="Split the sites into this many parts.")] = 5,
    model: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Measure this model instead of training new ones.")
    ] = None,
    tree: Annotated[bool, typer.Option("--tree", help="Print the single decision tree as well.")] = False,
    as_json: AsJson = False,
) -> None:
    """Precision and recall on unseen sites, beside those of a single decision tree."""
    _need_libraries()
    from watcher.documents.classifier.model import load_model
    from watcher.training import evaluate as measuring
    from watcher.training.corpus import read_corpus
    from watcher.training.single_tree import SingleTree

    finished = load_model(model) if model else None
    examples = read_corpus(folders, warn)
    if finished:
        results = {str(model): measuring.evaluate(finished, examples)}
    else:
        results = measuring.cross_validate(examples, folds, warn)
    (_print_json if as_json else _print_table)(results)
    if tree:
        described = SingleTree(examples).describe()
        say_json({"tree": described}) if as_json else say(f"\nThe single tree, from all pages:\n{described}")


def _print_json(results: dict[str, Figures]) -> None:
    for model, figures in results.items():
        for measure, score in figures.items():
            say_json({"model": model, "measure": measure, **asdict(score)})


def _print_table(results: dict[str, Figures]) -> None:
    rows = []
    for measure, first in next(iter(results.values())).items():
        scores = (figures[measure] for figures in results.values())
        cells = (f"{score.precision:.3f} {score.recall:.3f} {score.f1:.3f}" for score in scores)
        rows.append([measure, f"{first.count:,}", *cells])
    table(["Measure", "Count", *(f"{name}\nP     R     F1" for name in results)], rows)


def _need_libraries() -> None:
    if not (find_spec("lightgbm") and find_spec("sklearn")):
        raise UsageError("This needs LightGBM and scikit-learn: install watcher with its `train` extra.")
