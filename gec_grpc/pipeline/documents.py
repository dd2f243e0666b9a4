"""Plans a marked-up document as its prose, and says how the answer goes back."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from gec_grpc.api import Correction, OffsetUnit, Options
from gec_grpc.markup.projection import project
from gec_grpc.markup.prose import Source
from gec_grpc.markup.reading import read_source
from gec_grpc.pipeline.plan import Plan, make_plan
from gec_grpc.pipeline.request import Policy, protected_code_points
from gec_grpc.text.edits import merge_spans
from gec_grpc.text.offsets import offset_table

Finish = Callable[[Correction], Correction]


def plan_document(
    source: Source, options: Options, policies: Sequence[Policy]
) -> tuple[Plan, Finish]:
    prose = read_source(source, options.format) if isinstance(source, str) else source
    if isinstance(prose, str):
        return make_plan(prose, options, policies), lambda answer: answer
    offsets = offset_table(prose.original, options.offset_unit)
    protected = merge_spans(protected_code_points(options, offsets))
    inner = [prose.from_original(*span) for span in protected]
    plain = replace(options, offset_unit=OffsetUnit.CODE_POINT, protected_spans=inner)
    finish = partial(project, prose, offsets=offsets, protected=protected)
    return make_plan(prose.text, plain, policies), finish
