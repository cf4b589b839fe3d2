"""The host's queries for temporary sizes, which must be enough for the kernel's side."""

import subprocess
from pathlib import Path

import numpy as np

from opsmath.base.tools import find_compiler
from support.shapes import call


def test_sizes_are_whole_blocks_that_suffice(simulator, tmp_path):
    program = tmp_path / "tmp_sizes"
    links = [f"-L{simulator.lib}", f"-Wl,-rpath,{simulator.lib}", "-lregister"]
    source = Path(__file__).with_name("tmp_sizes.cpp")
    subprocess.run(
        [find_compiler().path, "-std=c++17", f"-I{simulator.include}", source, *links, "-o", program], check=True
    )
    lines = subprocess.run([program], capture_output=True, text=True, check=True).stdout.splitlines()
    sizes = {name: [int(word) for word in words] for name, *words in map(str.split, lines)}
    assert sizes.pop("tiling") == [16, 32, 30]
    assert sizes.pop("reused") == [0, 0]
    assert sizes.pop("sort") == [128 * 8, 0]
    assert sizes.pop("split") == [8, 2, 4, False]
    assert sizes.pop("norm") == [5, 4, 64, 60]
    assert len(sizes) == 12
    for name, (most, least) in sizes.items():
        assert most >= least > 0 == most % 32 == least % 32, name
    # Operators size the work tensor of the basic ReduceMax with this query.
    src = np.arange(8320, dtype="f4")
    assert call("ReduceMax", np.zeros(8, "f4"), src, args=[8320, True], scratch=sizes["vector"][1]).dst[0] == 8319
