"""Sources of programs with <<<>>> launches."""

from opsmath.base.paths import ROOT


def readme_program():
    return (ROOT / "README.md").read_text().partition("```cpp\n")[2].partition("```")[0]


def line_with(path, text):
    (number,) = (number for number, line in enumerate(path.read_text().split("\n"), 1) if text in line)
    return number
