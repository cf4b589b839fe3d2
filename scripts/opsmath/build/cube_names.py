"""Telling from a compiler's error that a kernel uses a part of the cube unit that the simulator lacks.

The headers refuse the main calls themselves. They leave these names undeclared, since a kernel may have its own.
"""

import re

_C_API = re.compile(
    r"""asc_(mmad | fill_l[01] | copy_(gm2l[01]|l0c2|l12|ub2l1) | [gs]et_(l0c|l13d|gm2l1|mmad) | load_image_to_cbuf
           | enable_(hf32|fp8|hif8) | set_fp32_mode)\w*""",
    re.VERBOSE,
)
_LACKING_ON_A2 = re.compile(
    r"""load_cbuf_to_cb_sp | load_image_to_cbuf | copy_(cbuf_to_ubuf|ubuf_to_cbuf) | set_(fpc|lrelu_alpha|aipp_spr_\d+)
      | h(set|wait)_flag | H(Set|Wait)Flag | InitShareBuf(Start|End) | MatmulServiceAux | REGIST_CUBE_OBJ_REMOTE""",
    re.VERBOSE,
)
_OF_OTHER_CHIPS = re.compile(r"Conv2d(Params|Tilling) | GemmTiling | Nd2NzParamsV2 | Nz2DnParams", re.VERBOSE)
_OF_ANY_CUBE = re.compile(
    r"""Mmad\w* | Fixpipe\w* | SetFix[Pp]ipe\w+ | (Set)?LoadData\w+ | InitConstValueParams | FmatrixMode
      | Load([23]DBitModeParam|ImageToLocalParams|UnzipIndex) | SetFMatrixBitModeParams | IsResetLoad3dConfig
      | IS_RESER_LOAD3D_DEFAULT_CONFIG | DataCopy(CO12DstParams|L1ToUB|OutParams) | (Dn2Nz|Nz2Nd|Quant)Params
      | CO2Layout | QuantMode_t | HF32(Trans)?Mode | Aipp\w*(Params|Format) | BroadCastVecToMM | Conv2D
      | Get(Gemm|Conv2d)Tiling | CFG_(NZ|(ROW|COLUMN)_MAJOR|NORM|MDL|IBSHARE_NORM) | MM_CFG_BB
      | TOTAL_L(1|0[ABC])_SIZE | ASC_(L1|L0[ABC]|BT)_SIZE | (Sparse)?MatmulType\w* | MatmulConfig(Mode)?
      | Matmul(CallBackFunc|Api(Config|StaticTiling)|(Shape|Quant|Batch|Func|Bias)Params)
      | Get(MM|Normal|MDL|SpecialMDL|Basic|SpecialBasic|IBShareNorm)Config | GetMatmulApiTiling | GetMmDstType
      | CubeFormat | (Layout|Batch|BatchOut|Iterate)Mode | IterateOrder | ScheduleType | MatrixOffset
      | REGIST_(CUBE_OBJ|MATMUL_OBJ_STATIC) | mad(_s4|_sp|_mx)? | copy_matrix_cc_to_\w+ | copy_(gm_to_cbuf|cbuf_to_)\w*
      | load_(gm|cbuf)_to_c\w+ | img2colv2_cbuf_to_\w+ | create_c(buf|a|b)_matrix\w* | addr_cal_mode_t
      | NoQuant | F322B?F16 | V?(DEQF16|REQ8|QF322B8_PRE) | ITERATE_MODE_\w+ | asc_dump_(l1|c)buf
      | set_(fmatrix(_b)?|padding|l1_3d_size|l3d_rpt|nd_para|quant_pre)""",
    re.VERBOSE,
)
_OTHER_FORM = re.compile(
    r"""(?:no\ matching\ function\ for\ call\ to|too\ few\ arguments\ to\ function)\ '(?:void\ )?
        (mad(?:_s4|_sp)? | copy_(?:matrix_cc_to|gm_to_cbuf|cbuf_to)\w*
          | (?:load_gm|load_cbuf|img2colv2_cbuf)_to_\w+)\(""",
    re.VERBOSE,
)
_REASONS = {
    _C_API: "the simulator has no C API for the cube unit",
    _LACKING_ON_A2: "the simulator's cube unit lacks it",
    _OF_OTHER_CHIPS: "only the cube units of other chips have it",
}


def meaning_of_cube_call(error: str) -> str | None:
    """The device compiler has further overloads of its intrinsics. No manual gives the bits of their packed words."""
    call = _OTHER_FORM.match(error)
    return call and f"{call[1]} with packed or fewer parameters is not supported; give each field as an argument"


def meaning_of_cube_name(name: str, has_cube: bool) -> str | None:
    """Of a name that is not declared. `has_cube` says whether the chip's cube unit is simulated."""
    no_cube = "the simulator has no cube unit for the Ascend 950"
    reasons = _REASONS if has_cube else dict.fromkeys([*_REASONS, _OF_ANY_CUBE], no_cube)
    return next((f"{why}: {name} is not supported" for names, why in reasons.items() if names.fullmatch(name)), None)
