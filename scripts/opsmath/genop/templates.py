"""What each template of --genop starts as. Its files are those in templates/genop/every, then those in its folder."""

from dataclasses import dataclass

from opsmath.chips import DEFAULT_SOC, SOCS
from opsmath.operator.model import Attribute, Shape


@dataclass(frozen=True)
class Template:
    folder: str
    inputs: tuple[str, ...]  # unless --inputs names others
    dtypes: tuple[str, ...] = ("float32", "float16", "bfloat16")
    attributes: tuple[Attribute, ...] = ()  # the example passes each one's default, even if it is required
    inplace: bool = False
    has_schedule: bool = True  # and so takes any inputs and attributes
    # The example's. The last one stands for all further inputs.
    input_shapes: tuple[Shape, ...] = ((6,),)
    output_shape: Shape = (6,)
    fewest_inputs: int = 1
    optional_input: int | None = None  # its position
    socs: tuple[str, ...] = SOCS


TEMPLATES = {
    "unary": Template("elementwise", ("x",), inplace=True),
    "binary": Template("elementwise", ("x1", "x2"), inplace=True),
    "broadcast": Template("broadcast", ("x1", "x2"), input_shapes=((2, 3), (3,)), output_shape=(2, 3)),
    "reduce": Template(
        "reduce",
        ("x",),
        attributes=(Attribute("dims", "list_int", True, (-1,)), Attribute("keep_dims", "bool", False, False)),
        input_shapes=((2, 3),),
        output_shape=(2,),
    ),
    "axis": Template(
        "axis",
        ("x",),
        attributes=(Attribute("dim", "int", False, -1),),
        input_shapes=((2, 3), (3,)),
        output_shape=(2, 3),
    ),
    "matmul": Template(
        "matmul",
        ("x1", "x2", "bias"),
        attributes=(Attribute("transpose_x1", "bool", False, False), Attribute("transpose_x2", "bool", False, False)),
        input_shapes=((2, 3), (3, 4), (4,), (2, 4)),
        output_shape=(2, 4),
        fewest_inputs=2,
        optional_input=2,
        socs=(DEFAULT_SOC,),
    ),
    "plain": Template(
        "plain", ("x",), ("float32", "float16"), (Attribute("scale", "float", True, 2.0),), has_schedule=False
    ),
}
