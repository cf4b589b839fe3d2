"""For gdb's `source` or `-x`. gdb has a Python of its own, which needs nothing of opsmath but the folder in_gdb."""

import importlib.util
import sys
from pathlib import Path


def _load(name: str = "opsmath_in_gdb") -> None:
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, Path(__file__).resolve().parent / "in_gdb" / "__init__.py")
        assert spec and spec.loader
        sys.modules[name] = importlib.util.module_from_spec(spec)
        spec.loader.exec_module(sys.modules[name])
        for part in ("printers", "stops"):
            importlib.import_module(f"{name}.{part}").install()


_load()
