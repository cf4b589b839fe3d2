"""Laying out vendors/V as CANN does."""

import json
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from opsmath.base.files import link_folder, write_tree
from opsmath.base.version import VERSION
from opsmath.build import late
from opsmath.build.link import Linker, libraries_of
from opsmath.build.operator import Compiled, Described, api_sources, once_each
from opsmath.build.simulator import CUBE_LIBRARY, soc_library
from opsmath.chips import DEFAULT_CHIPS
from opsmath.generate.ops_info import operator_info
from opsmath.generate.proto import proto_sources
from opsmath.operator import record

_TBE = "op_impl/ai_core/tbe"
# Programs written for a built-in operator include its header by these paths.
_BUILT_IN_SPELLINGS = {"aclnnop": "..", "aclnnop/level2": "../.."}


def interface_files(described: Described, backend: str) -> dict[str, str | bytes]:
    """What callers compile against, and the record from which Python calls the operator."""
    operator = described.operator
    files: dict[str, str | bytes] = {}
    generated = api_sources(described, backend)
    headers = {name: text.encode() for name, text in generated.items() if fnmatch(name, "aclnn*.h")}
    borrowed = described.entry_headers if isinstance(described, Compiled) else ()
    headers |= {path.name: path.read_bytes() for path in (*borrowed, *map(Path, described.manifest.api_headers))}
    for name, content in headers.items():
        files[f"op_api/include/{name}"] = content
        for folder, way_back in _BUILT_IN_SPELLINGS.items():
            files[f"op_api/include/{folder}/{name}"] = f'#include "{way_back}/{name}"\n'
    if described.folder.composes:
        return files
    files[f"{record.FOLDER}/{operator.name}.json"] = record.operator_to_json(operator)
    own_prototypes = {path.name: path.read_bytes() for path in described.folder.path.glob("op_graph/*_proto*.h")}
    files |= {f"op_proto/inc/{name}": content for name, content in (own_prototypes or proto_sources(operator)).items()}
    return files


def records_by_soc(operators: Sequence[Described]) -> dict[str, str | bytes]:
    """For each further SoC on which an operator's record is not the one in `interface_files`."""
    firsts = {done.folder: done.operator for done in once_each(operators)}
    return {
        f"{record.FOLDER}/{done.soc}/{done.operator.name}.json": record.operator_to_json(done.operator)
        for done in operators
        if done.operator != firsts[done.folder] and not done.folder.composes
    }


def _kernel_folder(compiled: Compiled) -> str:
    return f"{_TBE}/kernel/{compiled.soc}/{compiled.operator.type}"


def assemble(tree: Path, operators: Sequence[Compiled], linker: Linker, socs: Sequence[str]) -> None:
    """The simulator is only linked to here; the .run file holds a copy."""
    with_kernels = [compiled for compiled in operators if not compiled.folder.composes]
    files: dict[str, str | bytes] = {
        "version.info": f"custom_opp_compiler_version=opsmath-sim-{VERSION}\n",
        "framework/tensorflow/npu_supported_ops.json": json.dumps(
            {compiled.operator.type: {"isGray": False, "isHeavy": False} for compiled in with_kernels}, indent=4
        ),
        **records_by_soc(operators),
    }
    for soc in socs:
        info = {
            compiled.operator.type: operator_info(compiled.operator, compiled.description.configs.get(soc, {}))
            for compiled in with_kernels
            if compiled.soc == soc
        }
        files[f"{_TBE}/config/{soc}/aic-{soc}-ops-info.json"] = json.dumps(info, indent=4, sort_keys=True) + "\n"
    for compiled in once_each(operators):
        files |= interface_files(compiled, "sim")
        files |= {f"op_proto/borrowed/{name}": path.read_bytes() for name, path in compiled.inference.items()}
    for compiled in operators:
        files |= {
            f"{_kernel_folder(compiled)}/{name}": path.read_bytes() for name, path in compiled.kernels.libraries.items()
        }
        if compiled.kernels.cube_rows:
            files[f"{_kernel_folder(compiled)}/cube_rows.txt"] = " ".join(map(str, compiled.kernels.cube_rows))
    if operators:
        files |= {library.path: linker.output(library).read_bytes() for library in libraries_of(operators)}
    write_tree(tree, files)
    for compiled in operators:
        if compiled.kernels.on_demand:
            link_folder(tree / _kernel_folder(compiled) / late.FOLDER, compiled.kernels.on_demand)
    link_folder(tree / "simulator" / "include", linker.simulator.include)
    link_folder(tree / "simulator" / "lib64", linker.simulator.lib)


def unneeded_libraries(tree: Path) -> list[str]:
    """Those of the simulator that serve only SoCs for which the tree has no kernels, or a cube unit that none uses."""
    cube = f"lib{CUBE_LIBRARY}.so"
    uses_cube = any(cube.encode() in kernel.read_bytes() for kernel in tree.glob(f"{_TBE}/kernel/*/*/*.so"))
    others = [f"lib{soc_library(soc)}.so" for soc in DEFAULT_CHIPS if soc not in record.socs_in(tree)]
    return others if uses_cube else [*others, cube]
