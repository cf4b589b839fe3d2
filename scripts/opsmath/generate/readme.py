"""The parts of an operator's README that follow from its contract."""

from opsmath.generate.tables import ParameterRow, parameter_rows, prototypes
from opsmath.operator.model import Operator


def cells_of(row: ParameterRow) -> dict[str, str]:
    kind = row.role if row.presence == "required" else f"{row.presence} {row.role}"
    return {"Name": row.name, "Kind": kind, "Data types": ", ".join(row.types), "Format": ", ".join(row.formats) or "-"}


def parameter_table(operator: Operator) -> str:
    """The cells are identifiers, which need no escaping. The descriptions are left to the author."""
    lines = ["| Name | Kind | Data types | Format | Description |", "|---|---|---|---|---|"]
    for row in parameter_rows(operator):
        lines.append(f"| {' | '.join(cells_of(row).values())} | - |")
    return "\n".join(lines)


def declarations(operator: Operator) -> str:
    lines = (" ".join(text.split()).replace("( ", "(") + ";\n" for text in prototypes(operator).values())
    return f"```cpp\n{''.join(lines)}```"
