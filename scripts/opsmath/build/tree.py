"""Laying out vendors/V as CANN does."""

import json
from collections.abc import Sequence
from fnmatch import fnmatch
from pathlib import Path

from opsmath.base.files import link_folder, write_tree
from opsmath.base.version import VERSION
from opsmath.build import late
from opsmath.build.link import LIBRARIES, Linker
from opsmath.build.operator import Compiled, Described, api_sources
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


def assemble(tree: Path, operators: Sequence[Compiled], linker: Linker, soc: str) -> None:
    """The simulator is only linked to here; the .run file holds a copy."""
    info = {
        compiled.operator.type: operator_info(compiled.operator, compiled.description.configs.get(soc, {}))
        for compiled in operators
        if not compiled.folder.composes
    }
    files: dict[str, str | bytes] = {
        "version.info": f"custom_opp_compiler_version=opsmath-sim-{VERSION}\n",
        f"{_TBE}/config/{soc}/aic-{soc}-ops-info.json": json.dumps(info, indent=4, sort_keys=True) + "\n",
        "framework/tensorflow/npu_supported_ops.json": json.dumps(
            {name: {"isGray": False, "isHeavy": False} for name in info}, indent=4
        ),
    }
    for compiled in operators:
        files |= interface_files(compiled, "sim")
        kernels = f"{_TBE}/kernel/{soc}/{compiled.operator.type}"
        files |= {f"{kernels}/{name}": path.read_bytes() for name, path in compiled.kernels.libraries.items()}
        files |= {f"op_proto/borrowed/{name}": path.read_bytes() for name, path in compiled.inference.items()}
    if operators:
        files |= {library.path: linker.output(library).read_bytes() for library in LIBRARIES}
    write_tree(tree, files)
    for compiled in operators:
        if compiled.kernels.on_demand:
            link_folder(tree / _TBE / "kernel" / soc / compiled.operator.type / late.FOLDER, compiled.kernels.on_demand)
    link_folder(tree / "simulator" / "include", linker.simulator.include)
    link_folder(tree / "simulator" / "lib64", linker.simulator.lib)
