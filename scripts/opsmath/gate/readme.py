"""An operator's README against its OpDef: sections, products, parameters and prototypes."""

import html
import re
from collections.abc import Iterator, Mapping
from pathlib import Path

from opsmath.errors import OpsmathError
from opsmath.gate.result import Outcome, outcome_of
from opsmath.generate.tables import ParameterRow, parameter_rows, prototypes
from opsmath.model import Operator
from opsmath.options import SOCS

# Each with the words by which upstream's Chinese pages say it.
_SECTIONS = {
    "Products": "产品支持",
    "Function": "功能说明",
    "Parameters": "参数说明",
    "Constraints": "约束",
    "Invocation": "调用说明",
}
_COLUMNS = {
    "Name": "参数名",
    "Kind": "输入/输出",
    "Data types": "数据类型",
    "Format": "数据格式",
    "Description": "描述",
}
_ROLES = {"input": "输入", "output": "输出", "attribute": "属性"}
_PRODUCTS = dict(zip(SOCS, ("Atlas A2", "Atlas A3"), strict=True))
_TYPE_SPELLINGS = {"float": "float32", "fp32": "float32", "fp16": "float16", "bf16": "bfloat16", "double": "float64"}

# From the README that --genop writes.
_PLACEHOLDER = "The reference that [op.yaml](op.yaml) names defines the result."

_TABLE = re.compile(r"(?:^[ \t]*\|.*(?:\n|\Z))+|<table.*?>(?s:.*?)</table>\n?", re.MULTILINE)
_PROTOTYPE = re.compile(r"aclnnStatus\s+(aclnn\w+)\s*\([^()]*\)")
_PROTOTYPE_BLOCK = re.compile(r"^```\w*\n(?:\s*aclnnStatus\s[^()]*\([^()]*\);?)+\s*^```", re.MULTILINE)

_Row = dict[str, str]  # by the names in _COLUMNS


def parameter_table(operator: Operator, descriptions: Mapping[str, str]) -> str:
    """`descriptions` are Markdown already, and the rest is identifiers."""
    lines = [f"| {' | '.join(_COLUMNS)} |", "|---" * len(_COLUMNS) + "|"]
    for row in parameter_rows(operator):
        kind = row.role if row.presence == "required" else f"{row.presence} {row.role}"
        cells = row.name, kind, ", ".join(row.types), ", ".join(row.formats) or "-", descriptions.get(row.name) or "-"
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def declarations(operator: Operator) -> str:
    lines = (" ".join(text.split()).replace("( ", "(") + ";\n" for text in prototypes(operator).values())
    return f"```cpp\n{''.join(lines)}```"


def _read(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise OpsmathError("README.md is not UTF-8 text; save it as UTF-8") from None


def _section(text: str, title: str) -> re.Match[str] | None:
    return re.search(rf"(?ims)^##[ \t]+(?:{title}|{_SECTIONS[title]})[^\n]*(?:\n|\Z)(.*?)(?=^##[ \t]|\Z)", text)


def _rows(section: str) -> dict[str, _Row]:
    """Of the section's first table, in Markdown or HTML."""
    table = found[0] if (found := _TABLE.search(section)) else ""
    if table.startswith("<"):
        rows = (re.findall(r"(?s)<t[dh]\b.*?>(.*?)</t[dh]>", row) for row in table.split("</tr>"))
        lines = [[" ".join(html.unescape(re.sub(r"<.*?>", " ", cell)).split()) for cell in row] for row in rows if row]
    else:
        lines = [re.split(r"(?<!\\)\|", line.strip()[1:]) for line in table.splitlines() if line.strip("|-: \t")]
    header, *body = lines or [[]]
    keys = [
        next((key for key, other in _COLUMNS.items() if cell.strip().lower().startswith((key[:6].lower(), other))), "")
        for cell in header
    ]
    entries = [dict(zip(keys, map(str.strip, line), strict=False)) for line in body]
    return {re.sub(r"[`*\\]", "", entry.get("Name", "")): entry for entry in entries}


def _words(text: str) -> set[str]:
    return {_TYPE_SPELLINGS.get(word, word) for word in re.findall(r"\w+", text.replace("\\", "").lower(), re.ASCII)}


def _row_faults(row: ParameterRow, written: _Row) -> Iterator[str]:
    kind = written.get("Kind", "").lower()
    if row.role not in kind and _ROLES[row.role] not in kind:
        yield f"README.md does not call {row.name} an {row.role}"
    elif ("optional" in kind or "可选" in kind) != (row.presence == "optional"):
        yield f"README.md calls {row.name} '{kind}', but in the OpDef it is {row.presence}"
    for column, stated in (("Data types", row.types), ("Format", row.formats)):
        cell = written.get(column, "")
        if row.role == "attribute":
            cell = cell.lower().replace("int64", "int")
        if stated and _words(cell) != _words(" ".join(stated)):
            yield f"README.md gives {row.name} the {column.lower()} '{cell}', but the OpDef has {', '.join(stated)}"


def _table_faults(text: str, operator: Operator) -> Iterator[str]:
    if section := _section(text, "Parameters"):
        written = _rows(section[1])
        for row in parameter_rows(operator):
            if row.name in written:
                yield from _row_faults(row, written[row.name])
            else:
                yield f"README.md has no row for the {row.role} {row.name}"
        for name in sorted(written.keys() - {row.name for row in parameter_rows(operator)}):
            yield f"README.md lists '{name}', which the OpDef lacks"


def _prototype_faults(text: str, operator: Operator) -> Iterator[str]:
    """A README may leave the prototypes to another page, but those that it shows must be all, and right."""
    shown = {found[1]: "".join(found[0].split()) for found in _PROTOTYPE.finditer(text)}
    if shown and not operator.handwritten_api:
        generated = {name: "".join(prototype.split()) for name, prototype in prototypes(operator).items()}
        for name in sorted(shown.keys() | generated.keys()):
            if name not in generated:
                yield f"README.md declares {name}, which the operator lacks"
            elif shown.get(name) != generated[name]:
                yield f"README.md does not declare {name} as it is generated"


def _prose_faults(text: str, operator: Operator) -> Iterator[str]:
    yield from (f"README.md has no section '## {title}'" for title in _SECTIONS if not _section(text, title))
    if section := _section(text, "Products"):
        for soc, product in _PRODUCTS.items():
            lines = [line for line in section[1].splitlines() if soc in line or product in line]
            claimed = any(
                not re.search(r"(?i)\|\s*(no\b|not supported|\N{MULTIPLICATION SIGN})", line) for line in lines
            )
            if claimed != (soc in operator.socs):
                says = "lists" if claimed else "does not list"
                yield f"README.md {says} {product} ({soc}) as supported, unlike the OpDef"


def check(folder: Path, operator: Operator) -> Outcome:
    if not (folder / "README.md").is_file():
        return Outcome("skipped", "there is no README.md")
    text = _read(folder / "README.md")
    prose = list(_prose_faults(text, operator))
    faults = [*prose, *_table_faults(text, operator), *_prototype_faults(text, operator)]
    if not faults and _PLACEHOLDER in text:
        return Outcome("notice", "README.md still has the template's words under Function; say what it computes")
    return outcome_of(faults, "edit README.md" if prose else "run --check --fix, which keeps your descriptions")


def mend(folder: Path, operator: Operator) -> None:
    """Rewrites the table of parameters and the prototypes, each only if it is wrong."""
    if not (path := folder / "README.md").is_file():
        return
    text = before = _read(path)
    if (section := _section(text, "Parameters")) and any(_table_faults(text, operator)):
        descriptions = {name: row.get("Description", "") for name, row in _rows(section[1]).items()}
        table = parameter_table(operator, descriptions) + "\n"
        body, replaced = _TABLE.subn(lambda _: table, section[1], count=1)
        text = text[: section.start(1)] + (body if replaced else f"\n{table}{body}") + text[section.end(1) :]
    if any(_prototype_faults(text, operator)):
        blocks = iter([declarations(operator)])
        text = _PROTOTYPE_BLOCK.sub(lambda _: next(blocks, ""), text)
    if text != before:
        path.write_text(text, encoding="utf-8", newline="\r\n" if b"\r\n" in path.read_bytes() else "\n")
