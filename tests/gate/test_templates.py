"""The gate passes what --genop writes for each schedule. test_stages.py has the other templates."""

import pytest

from opsmath.gate.stages import STAGES
from opsmath.genop.create import create_operator
from opsmath.genop.templates import TEMPLATES
from support.gate import gate
from support.git import start_repository


@pytest.mark.parametrize("template", [name for name in TEMPLATES if name not in ("unary", "binary", "plain")])
def test_a_template_passes_every_stage(tmp_path, template):
    name = f"my_{template}"
    create_operator(tmp_path / "math" / name, template, "opsmath")
    start_repository(tmp_path)
    # The search and the huge sizes take long for a product, and the workflow's gate runs them on MatMul.
    keywords = "example- or empty- or boundary-float16 or special- or wide- or null-" if template == "matmul" else ""
    run = gate(tmp_path, "--all", status=0, keywords=keywords)
    assert (run.ran, run.failures) == ({(name, stage.name) for stage in STAGES}, {})
    assert "skipped" not in run.output
