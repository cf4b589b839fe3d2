import subprocess

import pytest
from benchmarks.mutation.mutator import changes
from benchmarks.mutation.syntax import declarations

from opsmath.base.errors import OpsmathError
from opsmath.base.tools import find_compiler

SOURCE = b"""
#define OP_CHECK_IF(condition, leave) do { if (condition) { leave; } } while (0)
template <int kPipe> void PipeBarrier() {}
static_assert(1 < 2, "a + b");
template <typename T>
int Last(T* data, int count)
{
    OP_CHECK_IF(count == 0,
                return count);  // a < b
    PipeBarrier<sizeof(T)>();
    return *(data + count) * data[count];
}
int Use(int* data) { return Last<int>(data, *data); }
"""


def changes_of(folder, content):
    (path := folder / "unit.cpp").write_bytes(content)
    return changes(content, declarations(path, [], {path})[path])


def test_only_code_is_changed_and_each_mutant_compiles(tmp_path):
    found = changes_of(tmp_path, SOURCE)
    assert [(change.kind, change.line, change.label) for change in found] == [
        ("statement", 8, "Last: «OP_CHECK_IF(count == 0, → dropped»"),
        ("comparison", 8, "Last: OP_CHECK_IF(count «== → !=» 0,"),
        ("constant", 8, "Last: OP_CHECK_IF(count == «0 → 1»,"),
        ("barrier", 10, "Last: «PipeBarrier<sizeof(T)>() → dropped»;"),
        ("arithmetic", 11, "Last: return *(data «+ → -» count) * data[count];"),
        ("arithmetic", 11, "Last: return *(data + count) «* → /» data[count];"),
        ("offset", 11, "Last: return *(data + count) * data[«count → + 1»];"),
        ("offset", 11, "Last: return *(data + count) * data[«count → - 1»];"),
    ]
    mutants = [change.applied_to(SOURCE) for change in found]
    assert len({SOURCE, *mutants}) == len(found) + 1
    assert {mutant.count(b"\n") for mutant in mutants} == {SOURCE.count(b"\n")}
    together = b"".join(b"namespace m%d {%s}\n" % pair for pair in enumerate(mutants))
    subprocess.run([find_compiler().path, "-fsyntax-only", "-xc++", "-"], input=together, check=True)


def test_labels_outlast_edits_to_other_lines(tmp_path):
    edited = b"constexpr int kNew = 7;\n" + SOURCE.replace(b"// a < b", b"\n\n").replace(b"\n", b"\r\n")
    before, after = ({change.label for change in changes_of(tmp_path, text)} for text in (SOURCE, edited))
    assert after - before == {"constexpr int kNew = «7 → 6»;", "constexpr int kNew = «7 → 8»;"}
    assert before < after


def test_code_that_cannot_be_parsed_is_not_silently_left_out(tmp_path):
    with pytest.raises(OpsmathError, match=r"unit\.cpp:1.*unknown"):
        changes_of(tmp_path, b"int Next() { return unknown + 1; }")
