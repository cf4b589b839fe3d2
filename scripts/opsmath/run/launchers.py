"""The functions aclrtlaunch_<kernel> that ascendc_library gives to host code, with a header for each."""

import os
from pathlib import Path

from opsmath.base.cpp import KernelParameter, declared_kernels
from opsmath.base.files import write_if_changed
from opsmath.generate.render import render
from opsmath.run.compiler import Toolchain
from opsmath.run.rewrite import caller_of, end_of_site, launch_site


def write_launchers(toolchain: Toolchain, source: Path, unit: Path, headers: Path) -> None:
    """`unit` includes the source and defines the functions. Kernel templates get none."""
    kernels = []
    for scoped, parameters in declared_kernels(source, toolchain.source_flags).items():
        name = scoped.rpartition("::")[2]
        site = launch_site(name.encode(), (each.name.encode() for each in parameters))
        site += b"opsimBlocks, nullptr, opsimStream" + end_of_site(toolchain.style)
        kernel = {
            "name": name,
            "parameters": [f"{_host_type(each)} {each.name}" for each in parameters],
            "launch": [site.decode(), caller_of(scoped.encode()).decode(), *map(_value, parameters)],
        }
        write_if_changed(headers / f"aclrtlaunch_{name}.h", render("run/aclrtlaunch.h.j2", kernel=kernel))
        kernels.append(kernel)
    included = b'#include "%s"\n' % os.fsencode(source.absolute())
    unit.write_bytes(included + render("run/aclrtlaunch.asc.j2", kernels=kernels).encode())


def _host_type(parameter: KernelParameter) -> str:
    """The header stands alone, so it names none of the user's types."""
    return parameter.number or ("void*" if parameter.is_pointer else "const void*")


def _value(parameter: KernelParameter) -> str:
    if parameter.number or parameter.is_pointer:
        return f"static_cast<{parameter.type}>({parameter.name})"
    return f"*static_cast<std::add_const_t<{parameter.type}>*>({parameter.name})"
