"""The generator of the page of APIs, on made-up headers and tests."""

import pytest

from opsmath.base.errors import OpsmathError
from tools.api_page.page import api_page
from tools.api_page.parser import Parser

HEADERS = {
    "kernel_operator.h": '#include "tools.h"\n#include "toys.h"\n#include "lacking.h"\n',
    "tools.h": """// Tools: for work.
        #define OPSIM_DECLARE(name) inline void name() {}
        namespace opsim { inline void Own() {} }
        namespace AscendC {
        OPSIM_DECLARE(Pasted)
        // void Commented();
        enum class Size { SMALL };
        template <typename T> void Saw(T) {}
        inline void Drill() { Pasted(); }
        class Box { public: void Open() {} void Shut() {} private: void Lock() {} };
        }
        #define SHARPEN(tool) (void)(tool)
        """,
    "toys.h": "// Toys: for play.\nnamespace AscendC { inline void Saw(int, int) {} }\n",
    "lacking.h": """// Not simulated: the rest.
        template <typename T> void Weld(T) { static_assert(sizeof(T) == 0, "there is no gas: Weld is not supported"); }
        """,
}
TEST = """
import pytest
from opsmath.direct import compile_kernels

@pytest.fixture
def kernels():
    return compile_kernels({source!r})

@pytest.mark.skipif({skipped}, reason="")
def test_it(kernels):
    pass
"""
EVERYTHING = """
    template <typename T> void Work(T size) { Saw(size); Saw(1, 2); }
    extern "C" void all() { Pasted(); Drill(); Work(Size::SMALL); Box box; box.Open(); box.Shut(); SHARPEN(box); }
"""


def page_for(folder, source, skipped_source):
    for name, text in HEADERS.items():
        (folder / name).write_text(text)
    (folder / "lib").mkdir()
    (folder / "lib/matmul_intf.h").touch()
    for skipped, text in enumerate([source, skipped_source]):
        whole = f'#include "kernel_operator.h"\nusing namespace AscendC;\n{text}'
        (folder / f"test_{skipped}.py").write_text(TEST.format(source=whole, skipped=bool(skipped)))
    return api_page({"ascend910b": Parser(folder)}, folder)


def test_the_page_lists_what_the_compiler_finds_public(tmp_path):
    rows = [line for line in page_for(tmp_path, EVERYTHING, "").splitlines() if line.endswith("` |")]
    assert rows == [
        "| Tools | for work | `Pasted`, `Size`, `Saw`, `Drill`, `Box`, `Box::Open`, `Box::Shut`, `SHARPEN` |",
        "| Toys | for play | `Saw` |",
        "| there is no gas | `Weld` |",
    ]


def test_it_fails_on_each_name_that_no_kernel_reaches(tmp_path):
    source = """
        void NeverCalled(Box box) { box.Shut(); SHARPEN(box); }
        template <typename T> void NeverInstantiated() { Saw(1, 2); }
        struct Own { void Shut() {} };
        extern "C" void some()
        {
            Drill();  // calls Pasted(), which is no test of it
            Saw("Size::SMALL");
            Box().Open();
            Own().Shut();
        #if 0
            Pasted();
        #endif
        }"""
    with pytest.raises(OpsmathError, match="these APIs have no test") as error:
        page_for(tmp_path, source, skipped_source=EVERYTHING)
    assert str(error.value).splitlines()[1:] == ["  Tools: Pasted, Size, Box::Shut, SHARPEN", "  Toys: Saw"]
