import json
from random import Random

from tests.support.cli import Cli
from tests.support.documents import cards, json_ld, offer, shop
from watcher.documents.classifier.trees import unpack


def test_training_learns_from_markup_and_is_measured_without_it(tmp_path):
    random, truth = Random(1), {}
    for n in range(16):
        price = random.randrange(20, 90)
        lines = [f"<p>${price}.00</p>", "<p>or $5.00 a month</p>"]
        random.shuffle(lines)
        page = shop(
            "".join(lines) + cards({"Lid": "$6", "Jug": "$9"}), json_ld(offer(price + 100 * (n == 0)))
        )
        (tmp_path / f"{n}.html").write_text(page)
        truth[n] = {"url": f"https://shop{n}.com/kettle"}
    (tmp_path / "truth.json").write_text(json.dumps(truth))
    model = tmp_path / "prices.npz"
    said = Cli().invoke("model", "train-prices", str(tmp_path), "-o", str(model), "--generated", "60").output
    assert "15 pages of 15 shops" in said  # the one whose markup disagrees has no label
    assert float(said.split()[-1]) > 0.9
    assert set(unpack(model.read_bytes())[0]) == {"words", "page"}
