"""The one description of an operator, from which wrappers, metadata, cases and docs are made."""

from dataclasses import dataclass, field
from typing import Literal

from opsmath.base.dtypes import DType

AttrValue = int | float | bool | str | tuple["AttrValue", ...]
Shape = tuple[int, ...]
MAX_RANK = 8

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


def is_of_kind(value: object, kind: str) -> bool:
    """Whether an attribute of this kind ("int", "list_float") can take the value."""
    if kind.startswith("list_"):
        return isinstance(value, tuple | list) and all(is_of_kind(item, kind.removeprefix("list_")) for item in value)
    if kind == "int":
        return type(value) is int and -(2**63) <= value < 2**63
    return type(value) in {"float": (int, float), "bool": (bool,), "string": (str,)}[kind]


@dataclass(frozen=True)
class Contract:
    """What an OpDef cannot say of the package. It comes from op.yaml."""

    inplace: bool = False  # also aclnnInplace<Op>, in which the first input is the first output
    passthrough: tuple[DType, ...] = ()  # dtypes for which the output is a copy of the input
    auto_sync: bool = True
    const_self_ref: bool = False  # as a few of CANN's built-ins declare their in-place entry
    # CANN's own wrapper never calls infershape, so that of an operator written for it may well be wrong. One that has
    # an op.yaml, whatever is in it, was written for ours. A package does not record this.
    trusts_infershape: bool = False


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
    contract: Contract = field(default_factory=Contract)
    inner_api: bool = False  # its own aclnn functions call the generated ones, as aclnnInner<Op>
    infers_shape: bool = True  # it registers an infershape function, or its outputs Follow inputs

    @property
    def tensors(self) -> tuple[Parameter, ...]:
        return self.inputs + self.outputs

    @property
    def row_count(self) -> int:
        return len(self.tensors[0].dtypes) if self.tensors else 1

    def dtypes_of_row(self, row: int) -> tuple[str, ...]:
        return tuple(parameter.dtypes[row].name for parameter in self.tensors)

    @property
    def checks_shapes(self) -> bool:
        """Whether the wrapper refuses an output whose shape is not the one that infershape gives."""
        return self.infers_shape and self.contract.trusts_infershape

    @property
    def entry(self) -> str:
        """The generated aclnn function, through which the operator is called from Python."""
        if self.inner_api:
            return f"aclnnInner{self.type}"
        return f"aclnnGenerated{self.type}" if self.handwritten_api else f"aclnn{self.type}"

    @property
    def inplace_entry(self) -> str:
        return self.entry.replace("aclnn", "aclnnInplace", 1)
