"""`make gpu` runs these. They skip on a machine with no GPU."""

import ctranslate2
import pytest

from gec_grpc.api import Options
from gec_grpc.backends.decoder import CTranslate2Decoder
from gec_grpc.backends.hardware import choose_hardware
from gec_grpc.config import Profile, Settings
from gec_grpc.engine import Engine
from gec_grpc.pipeline.foreign import is_shortfall
from tests.test_cases import TEXTS
from tests.triton import run_triton

pytestmark = pytest.mark.skipif(not ctranslate2.get_cuda_device_count(), reason="needs a GPU")


def corrected(settings, profile):
    with Engine(settings) as engine:
        answers = list(engine.correct_many(TEXTS, Options(profile=profile)))
    assert not any(is_shortfall(p.stage, p.reason) for one in answers for p in one.skipped)
    return [answer.corrected_text for answer in answers]


def assert_like_the_cpu(settings, profile):
    """Half precision and int8 round differently, so an edit at its threshold may flip."""
    pairs = zip(
        corrected(settings, profile), corrected(Settings(device="cpu"), profile), strict=True
    )
    assert sum(found != expected for found, expected in pairs) <= 0.02 * len(TEXTS)


@pytest.mark.parametrize("profile", ["fast", "fluency"])
def test_the_shipped_models_run_in_the_process(profile):
    assert_like_the_cpu(Settings(device="cuda"), profile)


def test_the_shipped_models_run_on_triton(tmp_path):
    with run_triton(tmp_path, device="cuda") as triton:
        assert_like_the_cpu(Settings(triton=triton.address), "fluency")


def test_t5_runs_without_float16(flan):
    translator = CTranslate2Decoder(flan, choose_hardware("cuda", 1)).searcher.translator
    assert translator.device == "cuda"
    assert translator.compute_type in ("bfloat16", "float32")
    profile = Profile(("decoder",), decoder=str(flan))
    with Engine(Settings(device="cuda", profiles={"fast": profile})) as engine:
        answer = engine.correct("She go to school every day.", Options(min_confidence=0.1))
    assert answer.corrected_text == "She goes to school every day."
