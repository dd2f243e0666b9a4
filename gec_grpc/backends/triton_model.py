"""The in-process backends as a model of Triton's Python backend, which alone can import this."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import triton_python_backend_utils as triton
from threadpoolctl import threadpool_limits

from gec_grpc.backends import rows
from gec_grpc.backends.decoder import CTranslate2Decoder
from gec_grpc.backends.encoder import CTranslate2Tagger
from gec_grpc.backends.fingerprint import vocabulary_digest
from gec_grpc.backends.hardware import choose_hardware
from gec_grpc.backends.repository import weights_of
from gec_grpc.errors import log_failure


class TritonPythonModel:
    _answer: Callable[[Sequence[bytes]], list[bytes]]

    def initialize(self, args: Mapping[str, str]) -> None:
        folder = weights_of(Path(args["model_repository"], args["model_version"]))
        manifest = json.loads((folder / "manifest.json").read_bytes())
        device = "cuda" if args["model_instance_kind"] == "GPU" else "cpu"
        hardware = choose_hardware(device, 1, int(args["model_instance_device_id"]))
        threadpool_limits(1, user_api="blas")
        # The manifest's own record is of the files that the weights were trained with.
        vocabulary = manifest.get("vocabulary") or vocabulary_digest(folder)
        self._identity = {rows.EXPECTED: manifest["version"], rows.EXPECTED_VOCABULARY: vocabulary}
        if manifest.get("kind") == "decoder":
            self._answer = partial(rows.answer_decoder, CTranslate2Decoder(folder, hardware))
        else:
            self._answer = partial(rows.answer_tagger, CTranslate2Tagger(folder, hardware))

    def execute(self, requests: Sequence[Any]) -> list[Any]:
        refusals = [self._refusal(request) for request in requests]
        wanted = [one for one, refusal in zip(requests, refusals, strict=True) if not refusal]
        answers = iter(self._run(wanted) if wanted else ())
        return [refusal or next(answers) for refusal in refusals]

    def _refusal(self, request: Any) -> Any:
        if request.is_cancelled():
            return _error("the caller has gone", triton.TritonError.CANCELLED)
        expected = json.loads(request.parameters())
        if any(expected.get(name, own) != own for name, own in self._identity.items()):
            identity = " with the vocabulary ".join(self._identity.values())
            return _error(f"{rows.OTHER_MODEL}: {identity}", triton.TritonError.INVALID_ARG)
        return None

    def _run(self, requests: Sequence[Any]) -> list[Any]:
        inputs = [triton.get_input_tensor_by_name(r, rows.INPUT).as_numpy() for r in requests]
        try:
            answers = iter(self._answer([row for table in inputs for row in table.flat]))
        except Exception as error:
            if len(requests) > 1:  # one bad request must not fail the rest
                return [response for request in requests for response in self._run([request])]
            log_failure("the model", error)
            return [_error(f"the model raised {type(error).__name__}", triton.TritonError.INTERNAL)]
        outputs = (np.array([*islice(answers, len(table))], object)[:, None] for table in inputs)
        return [triton.InferenceResponse([triton.Tensor(rows.OUTPUT, one)]) for one in outputs]


def _error(message: str, code: Any) -> Any:
    return triton.InferenceResponse(error=triton.TritonError(message, code))
