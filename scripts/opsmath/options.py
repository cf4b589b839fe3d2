"""What the user asked for. It is the way in: each stage is given only its own few values."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from opsmath.base.errors import UsageError
from opsmath.base.toolkit import BackendName, default_backend
from opsmath.base.tools import default_jobs
from opsmath.chips import DEFAULT_CHIPS, SOCS, default_chip, find_chip, simulated_soc

_VENDOR_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_-]{0,63}")


@dataclass(frozen=True)
class Options:
    """Each field is the `dest` of a flag in cli/main.py, which has their help texts. Paths are absolute."""

    action: str = "pkg"
    workspace: Path = field(default_factory=Path.cwd)  # holds build/, build_out/ and math/

    ops: tuple[str, ...] = ()  # all, when empty
    ops_dir: Path | None = None
    atvoss: Path | None = None
    vendor_name: str = "custom"
    soc: str = ""  # by default the chip's, or else the A2
    other_socs: tuple[str, ...] = ()  # that a package holds too
    chip: str = ""  # by default the SoC's
    backend: BackendName = field(default_factory=default_backend)
    jobs: int = field(default_factory=default_jobs)
    verbose: bool = False

    # --run_example
    example_mode: Literal["eager", "graph"] = "eager"
    example_name: str | None = None
    noexec: bool = False

    # --run, and --profile of a program
    sources: Sequence[Path] = ()
    definitions: Sequence[str] = ()
    include_dirs: Sequence[Path] = ()
    simt: bool = False
    program_arguments: tuple[str, ...] = ()

    # --verify
    reference: str | None = None
    settings: Path | None = None
    cases: Path | None = None
    case: str | None = None
    keywords: str | None = None
    junitxml: Path | None = None
    seed: int = 0
    timeout: float = 120
    debug: bool = False

    # --profile
    dtypes: Sequence[str] = ()
    shapes: Sequence[str] = ()
    attributes: Sequence[str] = ()
    l2: Literal["cold", "warm"] = "cold"
    json: Path | None = None
    compare: str | None = None

    # --export
    export: Path | None = None
    license_header: Path | None = None
    force: bool = False

    # --genop
    genop: str = ""
    template: str = "unary"
    inputs: str | None = None
    new_attributes: str | None = None
    proto: Path | None = None

    # --check
    changed_files: Path | None = None
    all_operators: bool = False
    base: str | None = None
    fix: bool = False
    summary: Path | None = None

    # -u and --verify
    test_arguments: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not _VENDOR_NAME.fullmatch(self.vendor_name):
            raise UsageError(
                f"bad vendor name {self.vendor_name!r}; use 1 to 64 letters, digits, '_' and '-', with no '-' first"
            )
        self._settle_chip()
        if self.jobs < 1:
            raise UsageError(f"-j needs a number above 0, not {self.jobs}")
        if self.seed < 0:
            raise UsageError(f"--seed needs a number from 0 up, not {self.seed}")
        if not 0 < self.timeout <= 1e6:
            raise UsageError(f"--timeout needs seconds above 0 and up to a million, not {self.timeout:g}")

    def _settle_chip(self) -> None:
        """The chip's SoC comes first."""
        chip = find_chip(self.chip or default_chip(self.soc))
        socs = dict.fromkeys((self.soc or chip.soc, *self.other_socs))
        for soc in socs:
            if soc not in SOCS:
                raise UsageError(f"unsupported SoC {soc!r}; choose from {', '.join(SOCS)}")
            if self.backend == "sim" and soc not in DEFAULT_CHIPS:
                raise UsageError(
                    f"the simulator models {' and '.join(DEFAULT_CHIPS)} only; --soc={soc} needs --backend=cann"
                )
        first, *others = sorted(socs, key=lambda soc: soc != chip.soc)
        if simulated_soc(first) != chip.soc:
            raise UsageError(f"the chip {chip.name} is an {chip.soc}, not an {first}; leave --soc or --chip out")
        for name, value in {"soc": first, "other_socs": tuple(others), "chip": chip.name}.items():
            object.__setattr__(self, name, value)
