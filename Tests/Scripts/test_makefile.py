"""Checks the Makefile's recipes without running them."""

import functools
import re
import shlex
import subprocess
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def output_of(*command: str) -> str:
    return subprocess.check_output(command, text=True, cwd=ROOT)


def make_targets() -> list[str]:
    phony_line = re.search(r"^\.PHONY: (.*)", (ROOT / "Makefile").read_text(), re.MULTILINE)
    assert phony_line
    return phony_line[1].split()


def swift_commands() -> set[tuple[str, str]]:
    """Every call of `swift build`, `run` or `test` in a recipe, as its subcommand and the rest of its line."""
    recipes = output_of("make", "--dry-run", *make_targets())
    return set(re.findall(r"\bswift (build|run|test)\b(.*)", recipes))


@functools.cache
def swift_help(subcommand: str) -> str:
    return output_of("swift", subcommand, "--help")


class Recipes(unittest.TestCase):
    # The benchmarks are too slow for CI, so nothing else would notice that one cannot start.
    def test_swift_knows_every_option_that_a_recipe_gives_it(self) -> None:
        commands = swift_commands()
        self.assertGreater(len(commands), 3, "the recipes' commands were not found")

        for subcommand, arguments in commands:
            options = [word for word in shlex.split(arguments) if word.startswith("--")]
            for option in options:
                self.assertTrue(option in swift_help(subcommand), f"swift {subcommand} has no {option}")
