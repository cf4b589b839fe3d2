"""A licence's text stays a comment in every language, however it was saved."""

import ast
import re
import subprocess

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from opsmath.base.errors import UsageError
from opsmath.base.tools import find_compiler
from opsmath.export.licence import MAX_BYTES, read_licence, with_licence

TRAPS = ["*/", "/*", "*", "/", "\\", "??/", "-->", "--!>", "[[", "coding: none", '"""', "版权", " ", "x"]
TEXTS = st.lists(st.lists(st.sampled_from(TRAPS), max_size=4).map("".join), min_size=1, max_size=4)
CLEAN = "Copyright © 2026 某公司\n\nSee LICENSE.\n"


@given(TEXTS)
def test_the_text_changes_no_meaning(lines):
    assert ast.dump(ast.parse(with_licence("a.py", b"x = 1\n", lines))) == ast.dump(ast.parse("x = 1"))
    assert yaml.safe_load(with_licence("op.yaml", b"\xef\xbb\xbfx: 1\n", lines)) == {"x": 1}
    assert re.split(rb"--!?>", with_licence("a.md", b"# Title\n", lines))[1:] == [b"\n\n# Title\n"]
    assert all(re.match(rb"# |#$|$", line) for line in with_licence("CMakeLists.txt", b"", lines).splitlines())


def test_the_compiler_sees_only_a_comment():
    source = with_licence("a.h", b"code\n", [a + b + c for a in TRAPS for b in TRAPS for c in TRAPS])
    command = [find_compiler().path, "-xc++", "-std=c++14", "-Wall", "-Werror", "-E", "-P", "-"]
    assert subprocess.run(command, input=source, capture_output=True, check=True).stdout.split() == [b"code"]


def test_a_script_keeps_its_first_line_and_gets_one_header():
    once = with_licence("run.sh", b"#!/bin/bash\ntrue\n", ["Text"])
    assert once.startswith(b"#!/bin/bash\n# ---")
    assert with_licence("run.sh", once, ["Text"]) == once


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\N{NO-BREAK SPACE}"),
        "\n\n" + CLEAN.replace("\n", "  \n") + "\n",
        *(with_licence(name, b"", CLEAN.splitlines()).decode() for name in ("a.h", "a.py")),
        "".join(f"// {line}\n" for line in CLEAN.splitlines()),
    ],
)
def test_ways_of_saving_give_the_same_text(tmp_path, saved):
    (tmp_path / "header").write_bytes(saved.encode())
    assert read_licence(tmp_path / "header") == CLEAN.splitlines()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("Text".encode("utf-16-le"), "control character"),
        (b" \n", "no text"),
        (b"x" * (MAX_BYTES + 1), "limit of 64 KiB"),
    ],
    ids=range(3),
)
def test_what_is_no_text_is_refused(tmp_path, content, cause):
    (tmp_path / "header").write_bytes(content)
    with pytest.raises(UsageError, match=cause):
        read_licence(tmp_path / "header")


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_chinese_in_any_encoding(tmp_path, encoding):
    (tmp_path / "header").write_bytes("版权所有 某公司".encode(encoding))
    assert read_licence(tmp_path / "header") == ["版权所有 某公司"]
