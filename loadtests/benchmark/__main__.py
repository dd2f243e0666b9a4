"""Times every interface and profile, beside LanguageTool and mT5-base. Linux only.

Usage: python -m loadtests.benchmark [--languagetool FOLDER] [--english FILE] [--only SECTION...]
"""

import argparse
import gc
import sys
from functools import partial

from loadtests.benchmark import sections
from loadtests.benchmark.peers import languagetool
from loadtests.benchmark.texts import english, ukrainian

SECTIONS = (
    "languagetool",
    "mt5",
    "interfaces",
    "profiles",
    "half-load",
    "cpu",
    "cold-file",
    "start",
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("--languagetool", metavar="FOLDER", help="its jars; without them, it is left out")
    add("--java", default="java")
    add("--english", metavar="FILE", help="15,000 correct sentences or more, one a line")
    add("--only", nargs="+", choices=SECTIONS, default=SECTIONS)
    arguments = parser.parse_args()
    sys.stdout.reconfigure(line_buffering=True)
    texts = [ukrainian(sections.RUN)]
    texts += [english(arguments.english, sections.RUN)] if arguments.english else []
    # Collecting the corpus would stall the client, and count against the gateway.
    gc.freeze()

    def against_languagetool(text):
        start = partial(languagetool, arguments.java, arguments.languagetool, text.tag)
        sections.against_languagetool(text, start if arguments.languagetool else None)

    by_language = {
        "languagetool": against_languagetool,
        "mt5": sections.against_mt5,
        "interfaces": sections.interfaces,
        "profiles": sections.profiles,
        "half-load": sections.half_load,
        "cpu": sections.cpu_time,
        "cold-file": sections.cold_file,
    }
    for name in arguments.only:
        for text in texts if name in by_language else ():
            print(f"\n{name}, {text.tag}; rates are in sentences a second")
            by_language[name](text)
    if "start" in arguments.only:
        print("\nstart")
        sections.start_and_memory(texts)


main()
