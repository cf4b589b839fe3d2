"""Telling from a compiler's error that a kernel for the A2 uses the API of the Ascend 950.

The headers refuse the 950's functions themselves. They cannot refuse its types, which a kernel may declare for itself,
nor its further overloads, nor each name of a whole namespace.
"""

import re

_NAMES = re.compile(
    r"""hifloat8(x2)?_t | float[48]_e\dm\d(x2)?_t | int4x2_t | bfloat16x2_t | complex(32|64) | Complex
      | (u?(char|short|int|long|longlong)|float)[234] | half2 | vector_(bool|align|address|b?[usf]\d+)
      | (Exp|Ln|Log|Log2|Log10|Reciprocal|Div|Sqrt|Rsqrt)(Algo|Config)
      | (Rint|SinCos|Fma|Clamp|IsNan|IsInf|Logical\w+|Bitwise\w+)Config
      | (Quantize|Dequantize|AntiQuantize)(Policy|Config|Params) | Ascend(De|Anti)?Quant(Policy|Param|Config)
      | BroadcastTiling | Philox(RandomParams|Key|Counter) | BinaryDefaultType | MutexID
      | OverrideStrategy | [GS]etSaturationStrategy | [GS]etScalarCacheMode | GetSpr | ClearSpr | get_repeat_ceiling
      | VF_CALL | VECTOR_REG_WIDTH(_2XVL)? | dim3 | threadIdx""",
    re.VERBOSE,
)
_WITH_FURTHER_FORMS = re.compile(
    r"""Adds | Muls | Maxs | Mins | Compares | CompareScalar | Select | Shift(Left|Right) | Copy | Duplicate | Abs
      | DataCopy(Pad)? | Broadcast | Ascend(Quant|Dequant|AntiQuant)""",
    re.VERBOSE,
)

UNKNOWN = re.compile(
    r"(?:there are no arguments to )?'(\w+)' "
    r"(?:was not decl|has not been decl|does not name|that depend|is not a member of|in namespace)"
)
_NAMESPACE = re.compile(r"[^;]*'(?:AscendC|opsim::of_ascend950)::(Reg|MicroAPI|Simt)'")
_NO_FORM = re.compile(r"no matching function for call to '(\w+)[^(]*(\(.*\))'")


def meaning_on_a2(error: str) -> str | None:
    if unknown := UNKNOWN.match(error):
        namespace = _NAMESPACE.match(error)
        if namespace or _NAMES.fullmatch(unknown[1]):
            name = f"{namespace[1]}::{unknown[1]}" if namespace else unknown[1]
            return f"only the Ascend 950 has it: {name} is not supported; build with --soc=ascend950"
    elif (call := _NO_FORM.match(error)) and _WITH_FURTHER_FORMS.fullmatch(call[1]):
        return f"no form of {call[1]} takes {call[2]} on the Atlas A2; only the Ascend 950 has further forms"
    return None
