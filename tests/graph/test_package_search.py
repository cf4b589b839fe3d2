"""Which package answers. A graph program links no package, so only the environment decides."""

import shutil

import pytest


@pytest.fixture
def vendors(graph_build, tmp_path):
    folder = tmp_path / "安装 here" / "vendors"
    for name in ("one", "two"):
        shutil.copytree(graph_build.tree, folder / name, ignore=shutil.ignore_patterns("simulator"))
    return folder


@pytest.fixture
def search(run_graph, vendors):
    def run(*names):
        path = ":".join(name and str(vendors / name) for name in names)
        return run_graph("floor", ASCEND_CUSTOM_OPP_PATH=path, ASCEND_OPP_PATH=vendors.parent)

    return run


def origin(run):
    assert run.status == 0, run.printed
    return run.launches[0]["origin"].rpartition("/")[2]


def test_the_path_comes_before_the_priorities(search, vendors):
    (vendors / "config.ini").write_text("load_priority=one\n")
    assert [origin(search(*names)) for names in ((), ("two", "one"), ("", "gone", "two", ""))] == ["one", "two", "two"]


@pytest.mark.parametrize(
    "content",
    [
        b"load_priority=two,one",
        b"\xef\xbb\xbfload_priority=two\r\n",
        b"\n# load_priority=one\n Load_Priority = gone, ,two , one \n",
    ],
)
def test_priorities_as_people_save_them(search, vendors, content):
    (vendors / "config.ini").write_bytes(content)
    assert origin(search()) == "two"


def test_no_package_at_all(search):
    assert "node down (Floor): no operator package is installed" in search().printed


def test_a_broken_package_is_not_passed_over(search, vendors):
    (library,) = (vendors / "one").rglob("libcust_opmaster_rt2.0.so")
    library.write_text("damaged")
    assert f"node down (Floor): {library}" in search("one", "two").printed
    shutil.rmtree(vendors / "one/op_impl/ai_core/tbe/kernel/ascend910b/Floor")
    assert origin(search("one", "two")) == "two"


def test_a_package_without_the_kernel(search, vendors):
    shutil.rmtree(vendors / "one/op_impl/ai_core/tbe/kernel/ascend910b")
    assert "node down (Floor): the package has no kernel for dtype row 0" in search("one", "two").printed


def test_an_unknown_chip(run_graph):
    run = run_graph("floor", OPSMATH_SIM_CHIP="Ascend999")
    assert run.status == 1
    assert "Ascend999" in run.printed
