"""Times a 10 MB job, preferences and markup. docs/benchmarks.md has the method.

Usage: python -m loadtests.stored [--database URL] [--megabytes N]
"""

import argparse
import html
import re
import statistics
import tempfile
import time
from functools import partial
from itertools import batched

from gec_grpc.api import Format, Options
from gec_grpc.client import Client
from gec_grpc.v1 import gec_pb2 as pb
from loadtests.common import Sentences, peak_megabytes, report, seconds, stream
from tests.gateway import run_gateway
from tests.storage import new_key

RUN, WARM_UP, LONE = 3_000, 500, 500
SENTENCES_A_CALL = 300
MARKUP = {
    Format.PLAIN: "{} {} {}",
    Format.MARKDOWN: "- **{}** [{}](https://example.com/page) {}",
    Format.HTML: '<li><b>{}</b> <a href="https://example.com/page">{}</a> {}</li>',
}


def rate(name, sentences, run):
    report(name, len(sentences) / seconds(run, sentences), "sentences/s")


def time_job(gateway, client, pool, megabytes):
    """The corpus is shorter than the job, so it comes round again. The cache is off."""
    corpus = "\n\n".join(pool.take(len(pool)))
    text = (corpus * 3).encode()[: int(megabytes * 1e6)].decode(errors="ignore")
    report("memory before the job", gateway.megabytes(), "MB")
    started = time.perf_counter()
    token = client.submit_job(text)
    report("job, submitted in", time.perf_counter() - started, "s")
    assert sum(len(page.corrected_text) for page in client.job_pages(token))
    spent = time.perf_counter() - started
    report("job, submitted, checked and fetched", (text.count("\n\n") + 1) / spent, "sentences/s")
    report("peak memory", peak_megabytes(gateway), "MB")


def time_preferences(nobody, owner, pool):
    words = {word for line in pool.take(RUN) for word in re.findall(r"\w{4,}", line)}
    # Made up, so that both callers get the same edits.
    owner.call(pb.UpdatePreferencesRequest(add_words=[f"щъ{w}" for w in sorted(words)[:10_000]]))
    for word in sorted(words)[:100] * 3:
        owner.call(pb.SendFeedbackRequest(sentence=word, end=len(word), replacement="ъ"))

    def added(text, pause=0):
        def timed(client):
            time.sleep(pause)
            return seconds(client.correct, text)

        nobody.correct(text)  # it fills the caches of words
        return 1e6 * (timed(owner) - timed(nobody))

    report("preferences add, p50", statistics.median(map(added, pool.take(LONE))), "µs")
    rare = [added(text, 2.1) for text in pool.take(7)]
    report("preferences add after a pause, p50", statistics.median(rare), "µs")


def time_markup(client, pool):
    def check(format, lines):
        for part in batched(lines, SENTENCES_A_CALL, strict=False):
            client.correct("\n\n".join(part), Options(format=format))

    for format, template in MARKUP.items():
        lines = pool.take(RUN // 2)
        if format != Format.PLAIN:
            lines = [html.escape(line) for line in lines]
        marked = [template.format(*line.split(" ", 2), "", "") for line in lines]
        rate(f"{format.name}, {SENTENCES_A_CALL} sentences a call", marked, partial(check, format))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--database", help="default: a new SQLite file")
    parser.add_argument("--megabytes", type=float, default=10)
    arguments, pool = parser.parse_args(), Sentences()
    with tempfile.TemporaryDirectory() as folder:
        database = arguments.database or f"{folder}/gec.sqlite"
        settings = {"GEC_DATABASE": database, "GEC_CACHE_MEGABYTES": "0"}
        with (
            run_gateway(**settings) as gateway,
            Client(gateway.address) as nobody,
            Client(gateway.address, key=new_key(database)) as owner,
        ):
            stream(nobody, pool.take(WARM_UP))
            time_preferences(nobody, owner, pool)
            time_markup(nobody, pool)
            rate("stream, before the job", pool.take(RUN), partial(stream, nobody))
            time_job(gateway, owner, Sentences(), arguments.megabytes)
            rate("stream, after the job", pool.take(RUN), partial(stream, nobody))


if __name__ == "__main__":
    main()
