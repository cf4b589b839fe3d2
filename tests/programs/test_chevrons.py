"""Finding launches among C++ that only looks like them."""

from hypothesis import given
from hypothesis import strategies as st

from opsmath.base.chevrons import code_of, kernel_calls
from opsmath.run.rewrite import LaunchStyle, with_plain_launches

TEMPLATE_ARGUMENTS = ["", "<8>", "<A<B<int>>>", "<(a > b), T>", "<sizeof(x[1])>"]
KERNELS = st.one_of(
    st.builds("{}k{}".format, st.sampled_from(["", "::", "a::b::", "S<int>::"]), st.sampled_from(TEMPLATE_ARGUMENTS)),
    st.sampled_from(["table[i + 1]", "(*pointer)", "self->kernels[0]", "(a ? k : l)"]),
)
VALUES = st.sampled_from(["x", "f(a, b)", "n >> 1", "{1, 2}", '">>>("', "g<A<B<int>>>(1) + 0", "p[a, b]", "'('"])
CONFIGS = st.sampled_from(["1", "n >> 1, 0, s", "f(g<A<B<int>>>(1)), nullptr", "a < b ? 1 : 2"])
BEFORE = st.sampled_from(["", "return", "if (a < b)", "else", "x > y ? void() :", "/* k<<<1>>>() */", 'f("<<<");'])
GAPS = st.sampled_from(["", " ", "\n", " /* >>>( */ ", " // )\n"])


@given(BEFORE, KERNELS, CONFIGS, st.lists(VALUES, max_size=3), GAPS)
def test_a_launch_is_found_whole_and_its_lines_stay(before, kernel, config, values, gap):
    launch = gap.join([kernel, "<<<", config, ">>>", "(", f",{gap}".join(values), ")"])
    source = f'# 1 "a.asc"\nvoid f() {{ {before} {launch};\nlast; }}\n'.encode()
    (call,) = kernel_calls(code_of(source))
    assert source[call.kernel[0].start : call.kernel[-1].end].decode() == kernel
    assert source[call.kernel[0].start : call.end].decode() == launch
    assert [source[each[0].start : each[-1].end].decode() for each in call.arguments] == values
    rewritten = with_plain_launches(source, LaunchStyle())
    assert not list(kernel_calls(code_of(rewritten)))
    assert rewritten.count(b"\n") == source.count(b"\n")
