"""The one description of an operator, from which wrappers, metadata, cases and docs are made."""

from dataclasses import dataclass, field
from typing import Literal

from opsmath.base.dtypes import DType

AttrValue = int | float | bool | str | tuple["AttrValue", ...]
Shape = tuple[int, ...]
MAX_RANK = 8
DTYPE = "dtype"  # an argument that is no attribute of the OpDef, and states the dtype to compute in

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
class EntryArgument:
    name: str  # in C
    source: str  # the input, output or attribute that it stands for, or DTYPE
    const: bool = False  # although it is written


@dataclass(frozen=True)
class Entry:
    """A generated aclnn function whose name and arguments op.yaml states."""

    name: str  # "aclnnSoftmax"
    arguments: tuple[EntryArgument, ...]
    inplace: bool = False


@dataclass(frozen=True)
class Contract:
    """What an OpDef cannot say of the package. It comes from op.yaml."""

    inplace: bool = False  # also aclnnInplace<Op>, in which the first input is the first output
    passthrough: tuple[DType, ...] = ()  # dtypes for which the output is a copy of the input
    passthrough_within: tuple[tuple[str, float, float], ...] = ()  # attributes, with the ends between which it is one
    auto_sync: bool = True
    const_self_ref: bool = False  # as a few of CANN's built-ins declare their in-place entry
    entries: tuple[Entry, ...] = ()  # instead of the functions that follow from the OpDef
    entry_name: str = ""  # instead of aclnn<Op>, for those that do
    promote: tuple[str, ...] = ()  # inputs that are cast to their common dtype; outputs are then cast too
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
    def prefix(self) -> str:
        """Of the generated aclnn functions."""
        return "aclnnInner" if self.inner_api else "aclnnGenerated" if self.handwritten_api else "aclnn"

    @property
    def entry(self) -> str:
        """The generated aclnn function, through which the operator is called from Python."""
        return self._whole_entry(inplace=False) or self.prefix + (
            self.contract.entry_name.removeprefix("aclnn") or self.type
        )

    @property
    def inplace_entry(self) -> str:
        return self._whole_entry(inplace=True) or self.entry.replace("aclnn", "aclnnInplace", 1)

    @property
    def stated_entries(self) -> dict[str, Entry]:
        """By the names under which they are generated."""
        return {entry.name.replace("aclnn", self.prefix, 1): entry for entry in self.contract.entries}

    def left_out_by(self, entry: Entry) -> tuple[Parameter | Attribute, ...]:
        """The inputs that are then absent, and the attributes that keep their defaults."""
        taken = {argument.source for argument in entry.arguments}
        attributes = (attribute for attribute in self.attributes if attribute.kind != "list_list_int")
        sources: tuple[Parameter | Attribute, ...] = (*self.inputs, *attributes)
        return tuple(source for source in sources if source.name not in taken)

    def takes_dtype(self, entry: Entry) -> bool:
        sources: tuple[Parameter | Attribute, ...] = (*self.tensors, *self.attributes)
        return DTYPE in {argument.source for argument in entry.arguments} - {source.name for source in sources}

    @property
    def cast_inputs(self) -> tuple[str, ...]:
        """Those that some generated function casts, if they do not have the dtypes of a row."""
        if self.contract.promote or not any(map(self.takes_dtype, self.contract.entries)):
            return self.contract.promote
        return (self.inputs[0].name,)

    def _whole_entry(self, inplace: bool) -> str | None:
        stated = self.stated_entries.items()
        return next((name for name, each in stated if each.inplace == inplace and not self.left_out_by(each)), None)
