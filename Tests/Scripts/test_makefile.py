import re
import shlex
import subprocess
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def output(*words):
    return subprocess.check_output(words, text=True, cwd=ROOT)


class Recipes(unittest.TestCase):
    # The benchmarks are too slow for CI, so nothing else would notice that one cannot start.
    def test_swift_knows_every_option_that_a_recipe_gives_it(self):
        targets = re.search(r"^\.PHONY: (.*)", (ROOT / "Makefile").read_text(), re.M)[1].split()
        commands = set(re.findall(r"\bswift (build|run|test)\b(.*)", output("make", "--dry-run", *targets)))
        self.assertGreater(len(commands), 3)
        manuals = {verb: output("swift", verb, "--help") for verb in {verb for verb, _ in commands}}
        for verb, rest in commands:
            for option in (word for word in shlex.split(rest) if word.startswith("--")):
                self.assertTrue(option in manuals[verb], f"swift {verb} has no {option}")
