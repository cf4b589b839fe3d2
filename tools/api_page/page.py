"""The text of the page."""

from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import jinja2

from opsmath.base.errors import OpsmathError
from tools.api_page.compiled import compiled_by
from tools.api_page.declared import declared_apis
from tools.api_page.parser import Api, Parser
from tools.api_page.used import used_apis


@dataclass(frozen=True, order=True)
class Family:
    name: str
    scope: str

    @staticmethod
    def of(header: Path) -> "Family":
        """A header's first line is the comment "Family: scope."."""
        title = header.read_text(encoding="utf-8").partition("\n")[0]
        name, _, scope = title.removeprefix("// ").removesuffix(".").partition(": ")
        return Family(name, scope)

    @property
    def is_lacking(self) -> bool:
        """As "Not simulated" is. What such a header does not refuse only serves to spell a refused call."""
        return self.name.startswith("Not ")


def api_page(parser: Parser, tests: Path) -> str:
    supported: dict[Family, list[Api]] = defaultdict(list)
    refused: dict[str, list[Api]] = defaultdict(list)
    for api, reason in declared_apis(parser).items():
        if reason:
            refused[reason].append(api)
        elif not (family := Family.of(api.header)).is_lacking:
            supported[family].append(api)
    _require_tests(supported, parser, tests)
    environment = jinja2.Environment(undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True)
    template = environment.from_string(Path(__file__).with_name("apis.md.j2").read_text(encoding="utf-8"))
    return template.render(supported=sorted(supported.items()), refused=sorted(refused.items()))


def _require_tests(supported: dict[Family, list[Api]], parser: Parser, tests: Path) -> None:
    used = {api for source, flags in compiled_by(tests) for api in used_apis(parser, parser.parse(source, *flags))}
    untested = {family: [api.name for api in apis if api not in used] for family, apis in sorted(supported.items())}
    if lines := [f"  {family.name}: {', '.join(names)}" for family, names in untested.items() if names]:
        raise OpsmathError("\n".join([f"these APIs have no test, for no kernel in {tests} uses them:", *lines]))
