"""The keys of op.yaml that shape the package."""

from pathlib import Path

from opsmath.operator.model import Contract, Operator
from opsmath.operator.op_yaml import FILE_NAME, Reader


def read_contract(folder: Path, operator: Operator) -> Contract:
    """`operator` is as its OpDef gives it."""
    if not (path := folder / FILE_NAME).is_file():
        return Contract()
    reader = Reader(path)
    keys = reader.read(
        {
            "inplace": reader.flag,
            "passthrough": lambda node: tuple(dict.fromkeys(reader.sequence(node, reader.dtype))),
            "auto_sync": reader.flag,
            "const_self_ref": reader.flag,
        }
    )
    for key in ("inplace", "passthrough"):
        if keys.get(key) and not (operator.inputs and operator.outputs):
            raise reader.places.mistake((key,), f"'{key}' needs an input and an output, which {operator.type} lacks")
    return Contract(**keys, trusts_infershape=True)
