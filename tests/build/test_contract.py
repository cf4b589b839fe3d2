"""What in op.yaml shapes a package, and what only steers tests."""

import json

import numpy as np
import pytest

import opsmath
from opsmath.calling.runtime import CallError
from opsmath.operator.record import operator_from_json, operator_to_json
from support import cli
from support.tiny import tiny_operator

# As the first release wrote it.
FORMAT_1 = """{"format": 1, "name": "flip", "type": "Flip",
 "inputs": [{"name": "x", "presence": "required", "dtypes": ["float32"], "formats": ["ND"], "passing": "tensor"}],
 "outputs": [{"name": "y", "presence": "required", "dtypes": ["float32"], "formats": ["ND"], "passing": "tensor"}],
 "attributes": [{"name": "axes", "kind": "list_int", "required": false, "default": [1]}], "socs": ["ascend910b"],
 "handwritten_api": false, "inner_api": false, "infers_shape": true,
 "settings": {"inplace": true, "passthrough": ["int8"], "auto_sync": true, "const_self_ref": false}}"""


def test_a_record_of_the_first_release_is_read_whole():
    assert json.loads(operator_to_json(operator_from_json(FORMAT_1))) == json.loads(FORMAT_1)


def test_test_keys_change_no_byte_of_the_package(tmp_path):
    folder, packages = tiny_operator(tmp_path / "math", "flip"), set()
    for text in ("# nothing yet", "tolerance: 2", "reference: numpy.flip\nranks: [1]\nranges: {x: [0, 1]}"):
        cli.write_files(folder, {"op.yaml": text})
        cli.opsmath(tmp_path)
        packages |= {path.read_bytes() for path in tmp_path.glob("build_out/*.run")}
    assert len(packages) == 1
    with pytest.raises(CallError, match="has shape"):
        opsmath.load(tmp_path / "build/opsmath/last").flip(np.ones(4, np.float32), out=np.ones(5, np.float32))

    cli.write_files(folder, {"op.yaml": "tolerance: -1"})
    cli.opsmath(tmp_path)
    assert "error: flip: " in (error := cli.opsmath(tmp_path, "--verify", status=2).stderr)
    assert "op.yaml:1: " in error
