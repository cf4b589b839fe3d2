"""The headers of the simulator's built-in L0 functions, from their table."""

import posixpath
from collections import defaultdict
from pathlib import Path
from string import Template

_TYPES = {
    "tensor": "const aclTensor*",
    "tensors": "const aclTensorList*",
    "pair": "std::tuple<aclTensor*, aclTensor*>",
    "ints": "const aclIntArray*",
    "scalar": "const aclScalar*",
    "dtype": "op::DataType dtype",
    "executor": "aclOpExecutor* executor",
}


def level0_headers(table: Path) -> dict[str, bytes]:
    declarations: dict[str, str] = defaultdict(str)
    for line in table.read_text().splitlines():
        if line and not line.startswith("#"):
            header, declaration = line.split(maxsplit=1)
            declarations[header] += f"{Template(declaration).substitute(_TYPES)};\n"
    headers = {}
    for header, text in declarations.items():
        common = posixpath.relpath("aclnn_kernels/helpers.h", posixpath.dirname(header))
        headers[header] = f'#pragma once\n#include "{common}"\nnamespace l0op {{\n{text}}}\n'.encode()
    return headers
