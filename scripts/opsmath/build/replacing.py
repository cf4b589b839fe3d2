"""Finding the functions of an operator, generated or hand-written, that have the names of CANN's built-ins."""

from collections.abc import Collection
from pathlib import Path

from opsmath.base.cpp import resolved_prototypes
from opsmath.base.staleness import remembered
from opsmath.build.isolate import read_symbols
from opsmath.build.operator import Compiled, Described
from opsmath.build.project import short_digest
from opsmath.generate.built_ins import Parameters, Replacement, built_in_functions, generated_functions, replacements


def replacements_of(described: Described, work: Path) -> tuple[Replacement, ...]:
    """`work` is a folder for memos."""
    folder, manifest = described.folder, described.manifest
    functions = {} if folder.composes or folder.exported else generated_functions(described.operator)
    if not manifest.api_sources:
        return replacements(functions)
    sources = list(map(Path, manifest.api_sources))
    headers = sorted({header for source in sources for header in source.parent.glob("*.h")})
    headers += map(Path, manifest.api_headers)
    exported = None
    if isinstance(described, Compiled):
        own = read_symbols(manifest.api_objects, described.work / "libcust_opapi.so.symbols.memo").exports
        exported = sorted((own | set(described.api_loan.exports)) & (built_in_functions().keys() - functions.keys()))
        if not exported:
            return replacements(functions)
        sources += described.api_loan.sources if described.api_loan.exports else ()
        headers += described.entry_headers
    # A generated source includes its header, so the compiler has seen that the two agree.
    files = [*headers, *(() if folder.exported else sources)]
    memo = work / f"prototypes-{short_digest(folder)}.memo"
    declared = remembered(memo, (files, exported), lambda: (_declared(files, exported), files))
    return replacements(functions | {name: declared.get(name) for name in exported or declared})


def _declared(files: list[Path], names: Collection[str] | None) -> dict[str, Parameters]:
    """The later file holds, so a definition counts for more than a header that it may not have included."""
    words = [name.encode() for name in names or ["aclnn"]]
    found: dict[str, Parameters] = {}
    for path in dict.fromkeys(files):
        content = path.read_bytes()
        for name, parameters in resolved_prototypes(path).items() if any(word in content for word in words) else ():
            if name not in found or all(c_type for _, c_type in parameters):
                found[name] = parameters
    return found
