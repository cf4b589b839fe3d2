"""The one description of an operator, from which wrappers, metadata, cases and docs are made."""

from dataclasses import dataclass, field
from typing import Literal

from opsmath.dtypes import DType
from opsmath.settings import AttrValue as AttrValue
from opsmath.settings import Settings

Presence = Literal["required", "optional", "dynamic"]
# What the aclnn call takes for the parameter: a tensor, an aclScalar, an aclScalarList, or a host array of values.
Passing = Literal["tensor", "scalar", "scalar_list", "array"]
AttrKind = Literal["int", "float", "bool", "string", "list_int", "list_float", "list_bool", "list_list_int"]


@dataclass(frozen=True)
class Parameter:
    """An input or output. `dtypes` and `formats` have one entry for each dtype row of the operator."""

    name: str
    presence: Presence
    dtypes: tuple[DType, ...]
    formats: tuple[str, ...]  # "ND"
    passing: Passing = "tensor"


@dataclass(frozen=True)
class Attribute:
    name: str
    kind: AttrKind
    required: bool
    default: AttrValue | None = None


@dataclass(frozen=True)
class Operator:
    name: str  # of its folder: "add_example"
    type: str  # of its OpDef: "AddExample"
    inputs: tuple[Parameter, ...]
    outputs: tuple[Parameter, ...]
    attributes: tuple[Attribute, ...]
    socs: tuple[str, ...]
    # The operator brings its own aclnn functions, whose signatures its OpDef does not give.
    handwritten_api: bool = False
    settings: Settings = field(default_factory=Settings)
    inner_api: bool = False  # its own aclnn functions call the generated ones, as aclnnInner<Op>
    infers_shape: bool = True  # it registers an infershape function, or its outputs Follow inputs

    @property
    def tensors(self) -> tuple[Parameter, ...]:
        return self.inputs + self.outputs

    @property
    def row_count(self) -> int:
        return len(self.tensors[0].dtypes) if self.tensors else 1

    @property
    def entry(self) -> str:
        """The generated aclnn function, through which the operator is called from Python."""
        if self.inner_api:
            return f"aclnnInner{self.type}"
        return f"aclnnGenerated{self.type}" if self.handwritten_api else f"aclnn{self.type}"

    @property
    def inplace_entry(self) -> str:
        return self.entry.replace("aclnn", "aclnnInplace", 1)
