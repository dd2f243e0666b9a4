"""Checks an installed copy, from outside the checkout: it serves and corrects without torch."""

import importlib.util
import re
import subprocess
import sys
from pathlib import Path

import gec_grpc

TEXT, FIXED = "Я знаю що мій компютер в Львові.", "Я знаю, що мій комп'ютер у Львові.\n"
command = Path(sys.executable).with_name("gec-grpc")

assert importlib.util.find_spec("torch") is None
assert Path(gec_grpc.__file__).is_relative_to(sys.prefix)
serve = [command, "serve", "--port", "0", "--metrics-port", "0"]
with subprocess.Popen(serve, stderr=subprocess.PIPE, text=True) as server:
    try:
        found = (re.search(r"serving on (\S+),", line) for line in server.stderr)
        address = next(filter(None, found))[1]
        for flags in ([], ["--server", address], ["--profile", "thorough"]):
            output = subprocess.check_output([command, "correct", "--text", TEXT, *flags])
            assert output.decode() == FIXED, output.decode()
    finally:
        server.terminate()
print("The installed package corrects text.")
