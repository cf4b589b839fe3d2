"""The list in which an operator repository says how each of its kernels is compiled."""

import json
from pathlib import Path
from typing import Any

from opsmath.build.result import BuildError
from opsmath.operator.lookup import OperatorFolder

_FILE = Path("scripts/kernel/binary_config/ascendc_config.json")
_MANUAL_SYNC = {"--cce-auto-sync=off", "--cce-auto-sync=false"}


def config_of(folder: OperatorFolder) -> Path:
    """The nearest above the operator, up to the folder that has common/inc. It need not exist."""
    holds = (top for top in folder.path.parents if (top / _FILE).is_file() or (top / "common" / "inc").is_dir())
    return next(holds, folder.repository) / _FILE


def syncs_automatically(config: Path, op_type: str, soc: str) -> bool:
    """As in ops-math, it is on by default, and of several entries for one operator and SoC the last decides."""
    automatic = True
    for entry in _entries(config):
        if entry.get("name") != op_type:
            continue
        units = entry.get("compute_units")
        if not isinstance(units, list):
            raise BuildError(f'{config}: the entry of {op_type} needs a list such as "compute_units": ["{soc}"]')
        if soc not in (str(unit).lower() for unit in units):
            continue
        stated, options = (_for_soc(entry.get(key), soc) for key in ("auto_sync", "compile_options"))
        if not isinstance(stated, bool | None):
            raise BuildError(f'{config}: "auto_sync" of {op_type} is {json.dumps(stated)}; it must be true or false')
        automatic = automatic if stated is None else stated
        if isinstance(options, list) and _MANUAL_SYNC & set(" ".join(map(str, options)).split()):
            automatic = False
    return automatic


def _entries(config: Path) -> list[dict[str, Any]]:
    try:
        entries = json.loads(config.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return []
    except (OSError, ValueError) as error:
        raise BuildError(f"{config} cannot be read as JSON: {error}") from None
    if not isinstance(entries, list) or not all(isinstance(entry, dict) for entry in entries):
        raise BuildError(f'{config} must be a list of entries such as {{"name": "Floor", "auto_sync": false, ...}}')
    return entries


def _for_soc(value: object, soc: str) -> object:
    return {name.lower(): each for name, each in value.items()}.get(soc) if isinstance(value, dict) else value
