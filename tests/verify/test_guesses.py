"""Which values the search gives to attributes and given inputs that op.yaml does not bound."""

from dataclasses import replace
from itertools import permutations
from pathlib import Path

import pytest

from opsmath.base.paths import ROOT
from opsmath.cases.plain import plain_case
from opsmath.cases.spec import Spec, read_spec
from opsmath.cases.subject import subject_of
from opsmath.operator.model import Attribute
from opsmath.profile.request import requested_case
from opsmath.verify.families.varied import setting_points
from opsmath.verify.search.questions import Outline
from opsmath.verify.search.space import Space
from opsmath.verify.survey import Facts, Survey
from support.cli import build, opsmath, write_files

SEARCHED = Path(__file__).parent / "searched"
PICKY = f"--ops-dir={SEARCHED}", "--ops=picky"


@pytest.fixture(scope="module")
def subject():
    built = build("picky", ops_dir=SEARCHED)
    return subject_of(built.built[0], built.tree)


def tried(subject, name, attributes=(), **keys):
    operator, spec = replace(subject.operator, attributes=attributes), Spec(**keys)
    survey = Survey(replace(subject, operator=operator, spec=spec), None, Facts(True, "a.reference", (name,)))
    space = Space(survey, plain_case(operator, spec, operator.dtypes_of_row(0)))
    points = setting_points(space, Outline(True, {None: space.origin._replace(axes=(2, 3, 4, 5))}, {}), ())
    (at,) = (at for at, setting in enumerate(space.settings) if setting.name == name)
    return {point.settings[at] for point in points if space.admits(point)}


@pytest.mark.parametrize(
    ("name", "lowest"), [("groups", 1), ("model_width", 1), ("head_dim", 1), ("mode", 0), ("shift", -2)]
)
def test_only_a_count_stays_positive(subject, name, lowest):
    assert min(tried(subject, name, (Attribute(name, "int", False, 1),))) == lowest


@pytest.mark.parametrize("name", ["concat_dim", "begin_norm_axis", "dim0"])
def test_an_axis_with_a_longer_name_takes_every_position(subject, name):
    assert tried(subject, name, (Attribute(name, "int", False, 1),)) == set(range(-4, 4))


def test_a_permutation_takes_every_order(subject):
    assert tried(subject, "perm", (Attribute("perm", "list_int", False, (0, 2, 1)),)) >= set(permutations(range(3)))


def test_offsets_that_tiling_cannot_read_stay_in_order_and_within_their_ends(subject):
    offsets = tried(subject, "picks", values={"picks": (0, 3, 6, 10)})
    assert len(offsets) > 4
    assert all(0 <= a <= b <= c <= d <= 10 for a, b, c, d in offsets)
    assert max(map(max, tried(subject, "picks", values={"picks": (0, 3)}, ranges={"picks": (0, 500)}))) == 500


def test_a_word_that_only_the_reference_knows_is_tried(tmp_path):
    reference = (SEARCHED / "picky/reference.py").read_text().replace('"negated": -x', '"negated": -x, "twice": 2 * x')
    files = {"op.yaml": (SEARCHED / "picky/op.yaml").read_text(), "reference.py": f'{reference}\nWORD = "unrelated"\n'}
    settings = write_files(tmp_path, files) / "op.yaml"
    output = opsmath(ROOT, "--verify", *PICKY, f"--settings={settings}", "-v", "-k", "attribute and mode").stdout
    assert "mode_twice" in output
    assert "mode_unrelated" not in output


def test_a_huge_call_that_must_be_refused_can_be_repeated():
    shapes = '{"x":[2,2147483648],"tables":[[5],[5]],"picks":[7]}'
    case = f'{{"dtypes":["float32","float32","int32","int64","float32"],"shapes":{shapes},"values":{{"offset":[2]}}'
    assert "1 of 1 cases passed" in opsmath(ROOT, "--verify", *PICKY, f'--case={case},"misuse":"call"}}').stdout


def test_a_profile_gives_an_input_that_op_yaml_does_not_name_the_first_shape(subject, tmp_path):
    path = write_files(tmp_path, {"op.yaml": "shapes: {x: [width], tables: [entries]}\n"}) / "op.yaml"
    case = requested_case(subject.operator, read_spec(path, subject.operator))
    assert case.shapes["picks"] == case.shapes["x"]


def test_a_guessed_call_gets_as_many_outputs_as_the_reference_gives():
    case = '--case={"dtypes":["float32","float32"],"shapes":{"x":[3,67]},"guessed":true}'
    assert "1 of 1 cases passed" in opsmath(ROOT, "--verify", f"--ops-dir={SEARCHED}", "--ops=unstack", case).stdout
