"""An exported operator's README and aclnn page, with upstream's sections and in upstream's language."""

import posixpath
import re
from collections.abc import Mapping
from fnmatch import fnmatch

from opsmath.base.files import users_text
from opsmath.cases.spec import Spec
from opsmath.generate.render import render
from opsmath.generate.signature import entries, signature
from opsmath.generate.tables import markdown_text, parameter_row, parameter_rows, prototypes
from opsmath.operator.model import Operator

_UPSTREAM_HEADING = "## 产品支持情况"
_DESCRIBED = re.compile(
    r"^\| *(\w+) *\|(?:[^|\n]*\|){3} *(.*?) *\| *$", re.MULTILINE
)  # a row's name, and its fifth cell
_LOCAL_LINK = re.compile(r"\[([^\]\n]*)\]\((?!https?:)[^)\n]*\)")


def _authors_words(readme: str, heading: str) -> str:
    """A section of the operator's README. Links to other files are dropped, since upstream has none of them."""
    section = re.search(rf"^## *{heading} *\n(.*?)(?=^## |\Z)", readme, re.MULTILINE | re.DOTALL | re.IGNORECASE)
    return _LOCAL_LINK.sub(r"\1", section[1]).strip() if section else ""


def pages(operator: Operator, spec: Spec, files: Mapping[str, bytes]) -> dict[str, bytes]:
    """Those that the operator does not already have in upstream's form."""
    readme = users_text(files.get("README.md", b""))
    own_pages = [name for name in files if fnmatch(name, "docs/aclnn*.md")]
    new_page = None if own_pages or operator.handwritten_api else f"docs/{'&'.join(entries(operator))}.md"
    eager, graph = (
        [name for name in files if fnmatch(name, f"examples/test_{kind}_*.cpp")] for kind in ("aclnn", "geir")
    )
    example = users_text(files[eager[0]]).strip() if eager else ""
    values = {
        "operator": operator,
        "spec": spec,
        "summary": _authors_words(readme, "(?:Function|功能说明)"),
        "constraints": _authors_words(readme, "(?:Constraints|约束说明)"),
        "descriptions": dict(_DESCRIBED.findall(_authors_words(readme, "Parameters"))),
        "rows": parameter_rows(operator),
        "page": new_page or next(iter(own_pages), None),
        "eager_examples": eager,
        "graph_examples": graph,
        "prototype": next(name for name in files if fnmatch(name, "op_graph/*_proto*.h")),
        "example": example,
        "fence": "`" * max([3, *(len(run) + 1 for run in re.findall("`+", example))]),
        "prototypes": prototypes(operator),
        "entries": {
            entry: [(argument, parameter_row(argument.source, operator)) for argument in signature(operator, entry)]
            for entry in entries(operator)
        },
        "checks_shapes": operator.checks_shapes,
        "text": markdown_text,
        "base": posixpath.basename,
    }
    templates = {"README.md": None if _UPSTREAM_HEADING in readme else "README.md.j2", new_page: "aclnn.md.j2"}
    return {
        name: render(f"export/{template}", **values).encode()
        for name, template in templates.items()
        if name and template
    }
