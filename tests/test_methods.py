"""The published methods on a toy task, and the command that compares models."""

import contextlib
import io
import itertools
import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gec_grpc.cli.main import main
from gec_grpc.config import Profile, Settings
from gec_grpc.engine import Engine
from gec_grpc.errors import ConfigError
from gec_grpc.evaluation.table import with_rows
lazy from gec_grpc.training.methods.adversarial import Contest
lazy from gec_grpc.training.methods.discriminator import Discriminator
lazy from gec_grpc.training.methods.model import EditsShape, Model, RecurrentShape
lazy from gec_grpc.training.methods.search import beam_search, sample
lazy from gec_grpc.training.methods.writer import BEGIN, END, padded
lazy from tests import checkpoints

torch = pytest.importorskip("torch", reason="needs the train extra")

DATA = "--parallel source target --checkpoints work --batch-positions 400"
CORPUS = "--source held.source --reference held.target"
RECURRENT = "recurrent --base base --width 48 --learning-rate 0.01"
PIECES = 6


@pytest.fixture(scope="module", autouse=True)
def folder(tmp_path_factory):
    """The tests run in it. The held-out sentences are not among those to learn from."""
    folder = tmp_path_factory.mktemp("methods")
    targets = sorted(set(checkpoints.write_toy_task(folder)))
    random.Random(0).shuffle(targets)
    checkpoints.write_tiny_encoder(folder / "base", targets)
    for prefix, texts in (("held.", targets[:20]), ("", targets[20:])):
        sources = [*texts, *(text.replace(",", "") for text in texts)]
        for name, lines in (("source", sources), ("target", 2 * texts)):
            (folder / f"{prefix}{name}").write_text("\n".join(lines), encoding="utf-8")
    threads = torch.get_num_threads()
    # Such small matrices gain nothing from more.
    torch.set_num_threads(1)
    with contextlib.chdir(folder):
        yield folder
    torch.set_num_threads(threads)


def run(command):
    with contextlib.redirect_stdout(io.StringIO()) as output:
        assert main(command.split()) == 0
    return output.getvalue()


def cells(line):
    return [cell.strip() for cell in line.strip("|").split("|")]


def scores(arguments):
    header, *_, row = run(f"compare {arguments} {CORPUS} --min-confidence 0.6").splitlines()
    return dict(zip(cells(header)[1:], map(float, cells(row)[1:]), strict=True))


@pytest.mark.parametrize(
    ("attention", "epochs"), [("none", 45), ("dot", 12), ("general", 12), ("concat", 18)]
)
def test_a_recurrent_model_learns_the_comma(attention, epochs):
    run(f"train {RECURRENT} --attention {attention} --epochs {epochs} {DATA} --output {attention}")
    assert scores(attention)["F0.5"] >= 90


@pytest.fixture(scope="module")
def edits():
    lessons = "--clean-text target --clean-sentences 200 --epochs 4 --learning-rate 0.003"
    run(f"train edits --base base --layers 1 {lessons} {DATA} --output edits")
    return "edits"


def test_an_edit_decoder_learns_to_point_at_the_gap(edits, folder):
    assert scores(edits)["F0.5"] >= 90
    model = Model.load(folder / edits)
    source = model.ids(model.codec.sentence("Сусід каже що дощ іде.", "minimal"))
    (((symbols, _),),) = beam_search(model.writer, *padded([source]), beam=1, limit=20)
    start, end, *replacement = symbols
    assert start == end and model.pieces(replacement) == [","]


@pytest.fixture(scope="module")
def weak(folder):
    """A model that seldom adds the comma."""
    sources = (folder / "source").read_text(encoding="utf-8").splitlines()
    careless = [text if i % 3 else text.replace(" що", ", що") for i, text in enumerate(sources)]
    (folder / "careless").write_text("\n".join(careless).replace(",,", ","), encoding="utf-8")
    data = DATA.replace("target", "careless")
    run(f"train edits --base base --layers 1 --epochs 4 --learning-rate 0.003 {data} --output weak")
    return "weak"


def test_adversarial_training_teaches_what_people_write(weak):
    assert scores(weak)["F0.5"] < 70
    run(f"train adversarial --start {weak} --epochs 2 --learning-rate 0.002 {DATA} --output strong")
    assert scores("strong")["F0.5"] >= 90


def test_a_discriminator_lifts_what_people_write_to_the_top(weak):
    """The generator is held still."""
    run(f"train adversarial --start {weak} --epochs 3 --learning-rate 0 {DATA} --output judged")
    assert scores("judged")["F0.5"] < 70
    assert scores("judged --rerank 5")["F0.5"] >= 80


def test_rewards_alone_move_the_generator():
    """People's corrections here are empty, and only the judge wants a certain piece."""

    class Judge(torch.nn.Module):
        def forward(self, sources, targets):
            return torch.tensor([3.0 if target[:1] == [4] else -3.0 for target in targets])

    torch.manual_seed(0)
    writer, (ids, mask) = RecurrentShape(PIECES, 8, "dot").build(), padded([framed([3])] * 32)
    contest = Contest(writer, Judge(), roll_outs=2, policy_share=1)
    optimizer = torch.optim.Adam(writer.parameters(), 0.03)
    for _ in range(40):
        optimizer.zero_grad()
        contest({"ids": ids, "mask": mask, "labels": torch.full((32, 1), END)}, 0).backward()
        optimizer.step()
    drawn = sample(writer, writer.read(ids, mask), ids[:, :0], 1)
    assert (drawn == 4).float().mean() > 0.8


def test_the_threshold_is_tuned_but_never_on_test_documents(weak, capsys):
    header, *_, row = map(cells, run(f"compare {weak} {CORPUS}").splitlines())
    tuned = dict(zip(header, row, strict=True))
    assert float(tuned["Threshold"]) < 0.6 and float(tuned["F0.5"]) > scores(weak)["F0.5"]
    assert main(f"compare {weak} --ua-gec test".split()) == 1
    assert "--min-confidence" in capsys.readouterr().err


def test_a_method_is_calibrated_and_scored_beside_the_fast_profile(edits):
    run(f"train chooser --model {edits} --validation m2 --output tuned")
    assert scores("tuned --with-fast")["F0.5"] >= 90


def test_a_row_is_added_once_and_leaves_the_page_alone(edits, folder):
    (page := folder / "page.md").write_text("\ufeff# Ours\r\n", encoding="utf-8")
    for name in ("one", "a|b", "one"):
        run(f"compare {edits} {CORPUS} --table page.md --name {name}")
    lines = page.read_text(encoding="utf-8").splitlines()
    assert lines[:2] == ["# Ours", ""]
    names = [line.partition(" | ")[0] for line in lines[4:]]
    assert names == ["| Changing nothing", "| one", r"| a\|b"]
    longer = with_rows("\n".join([*lines, "", "After."]), ["| two | 1 |"])
    assert longer.endswith(f"{lines[-1]}\n| two | 1 |\n\nAfter.\n")


def test_an_imported_model_gets_a_row(flan, folder, capsys):
    (folder / "wrong").write_text("She go to school every day.")
    (folder / "right").write_text("She goes to school every day.")
    row = cells(run(f"compare {flan} --source wrong --reference right").splitlines()[-1])
    assert row[0] == flan.name and float(row[-2]) > 50
    assert main(f"compare {flan} {CORPUS}".split()) == 1
    assert "is for 'en'" in capsys.readouterr().err


def test_what_a_method_cannot_do_is_refused_by_name(edits, capsys):
    with pytest.raises(ConfigError, match="cannot be served"):
        Engine(Settings(profiles={"fast": Profile(("decoder",), decoder=edits)}))
    for command, cause in (
        (f"compare {edits} {CORPUS} --rerank 1", "train adversarial"),
        (f"train adversarial --start base {DATA} --output refused", "not the output of"),
        (f"train {RECURRENT} --width 7 {DATA} --output refused", "even"),
    ):
        assert main(command.split()) == 1
        assert cause in capsys.readouterr().err


@pytest.fixture(scope="module", params=["none", "dot", "general", "concat", "edits"])
def writer(request):
    torch.manual_seed(0)
    encoder = {"model_type": "bert", "vocab_size": PIECES, "hidden_size": 8}
    encoder |= {"num_hidden_layers": 1, "num_attention_heads": 1, "intermediate_size": 8}
    kind = request.param
    writer = (EditsShape(encoder) if kind == "edits" else RecurrentShape(PIECES, 8, kind)).build()
    # So that a short search meets some ends.
    writer.piece_bias.data[END] = 2
    return writer.eval()


texts = st.lists(st.integers(END + 1, PIECES - 1), max_size=8)


def framed(text):
    return [BEGIN, *text, END]


def log_probability(writer, source, symbols):
    labels = torch.tensor([[*symbols, END]])
    return writer.log_probabilities(writer.read(*padded([source])), labels).sum().item()


@given(texts, texts)
def test_any_correction_can_be_written_and_read_back(writer, source, target):
    symbols = writer.symbols(framed(source), target)
    assert writer.target(framed(source), symbols) == target
    assert log_probability(writer, framed(source), symbols) > -1_000


def test_a_beam_scores_as_training_does_whatever_shares_its_batch(writer):
    sources = [framed([3]), framed([4, 5, 3, 3, 4])]
    found = beam_search(writer, *padded(sources), beam=6, limit=4)
    assert all(found)
    for source, outputs in zip(sources, found, strict=True):
        expected = [log_probability(writer, source, symbols) for symbols, _ in outputs]
        assert [score for _, score in outputs] == pytest.approx(expected, abs=1e-4)
        assert all(a >= b for a, b in itertools.pairwise(expected))


def test_samples_follow_the_model_and_keep_their_starts(writer):
    torch.manual_seed(0)
    source = framed([3, 4])
    state = writer.read(*padded([source] * 4_000))
    drawn = sample(writer, state, torch.empty(4_000, 0, dtype=torch.long), 6)
    chance = torch.tensor(log_probability(writer, source, [])).exp().item()
    assert (drawn[:, 0] == END).float().mean().item() == pytest.approx(chance, abs=0.03)
    assert sample(writer, state, drawn[:, :2], 6)[:, :2].equal(drawn[:, :2])


def test_a_verdict_ignores_padding_and_a_contest_reaches_both_players(writer):
    judge, sources = Discriminator(PIECES), [framed([3, 4, 5]), framed([5] * 9)]
    alone, beside = judge(sources[:1], [[3]]), judge(sources, [[3], [4] * 7])
    assert alone.item() == pytest.approx(beside[0].item(), abs=1e-5)
    ids, mask = padded(sources)
    Contest(writer, judge, 2, 1)(
        {"ids": ids, "mask": mask, "labels": torch.full((2, 1), END)}, 0
    ).backward()
    assert judge.pieces.weight.grad.any() and writer.piece_bias.grad.any()
