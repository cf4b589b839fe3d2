"""The folder that a command works in."""

from dataclasses import dataclass
from pathlib import Path

from opsmath.base.paths import ROOT


@dataclass(frozen=True)
class Workspace:
    root: Path  # holds build/, build_out/ and math/

    @property
    def program(self) -> str:
        """How the user spells this command."""
        return "bash build.sh" if self.root == ROOT else "opsmath"

    @property
    def build_dir(self) -> Path:
        """Outside a checkout, build/ is likely to be another tool's."""
        return self.root / "build" if self.root == ROOT else self.root / "build" / "opsmath"

    @property
    def output_dir(self) -> Path:
        return self.root / "build_out"

    @property
    def last_build(self) -> Path:
        """A link to what opsmath.load() opens."""
        return self.build_dir / "last"
