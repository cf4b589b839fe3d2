"""How a repository's ascendc_config.json is found and read."""

import json

import pytest

from opsmath.build.repository_config import config_of, syncs_automatically
from opsmath.build.result import BuildError
from opsmath.operator.lookup import OperatorFolder
from support.cli import write_files

FILE = "scripts/kernel/binary_config/ascendc_config.json"


def entry(units=("ascend910b",), name="Mine", **keys):
    return {"name": name, "compute_units": units, **keys}


@pytest.mark.parametrize(
    ("entries", "automatic"),
    [
        ([], True),
        ([entry()], True),
        ([entry(auto_sync=False)], False),
        ([entry(name="MineV2", auto_sync=False)], True),
        ([entry(["ascend910", "ascend950"], auto_sync=False)], True),
        ([entry(["Ascend910B"], auto_sync={"Ascend910B": False, "ascend950": True})], False),
        ([entry(auto_sync={"ascend950": False})], True),
        ([entry(auto_sync=False), entry(auto_sync=True)], True),
        ([entry(auto_sync=False), entry(), entry(["ascend950"], auto_sync=True)], False),
        ([entry(compile_options={"ascend910b": ["-g --cce-auto-sync=off"]})], False),
        ([entry(name="Other", units=None, auto_sync="no")], True),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_the_entry_of_the_operator_and_the_soc_decides(tmp_path, entries, automatic, encoding):
    (tmp_path / "config").write_text(json.dumps(entries, indent=1), encoding, newline="\r\n")
    assert syncs_automatically(tmp_path / "config", "Mine", "ascend910b") is automatic


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('[\n{"name": "Mine"},\n]', "config cannot be read as JSON.* line [23]"),
        ("{}", "must be a list of entries"),
        ('[{"name": "Mine"}]', "the entry of Mine needs a list"),
        (json.dumps([entry(auto_sync="false")]), '"auto_sync" of Mine is "false"; it must be true or false'),
    ],
)
def test_a_mistake_is_named(tmp_path, text, words):
    with pytest.raises(BuildError, match=words):
        syncs_automatically(write_files(tmp_path, {"config": text}) / "config", "Mine", "ascend910b")


def test_the_file_is_looked_for_up_to_the_root_of_the_repository(tmp_path):
    write_files(tmp_path, {FILE: "[]", "inner/common/inc/a.h": ""})
    assert config_of(OperatorFolder("mine", tmp_path / "experimental/math/mine")) == tmp_path / FILE
    assert config_of(OperatorFolder("mine", tmp_path / "inner/math/mine")) == tmp_path / "inner" / FILE
