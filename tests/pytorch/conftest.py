from pathlib import Path

import pytest

import opsmath
from opsmath.base.paths import ROOT
from opsmath.build.packages import build_together
from opsmath.build.request import build_request
from opsmath.options import Options


def on_demand(*names, **options):
    """Only the kernels that are called get compiled."""
    request = build_request(Options(ops=names, workspace=ROOT, backend="sim", **options))
    build = build_together(request, request.search.find(names), on_demand=True)
    assert not build.failures, build.failures
    return opsmath.load(build.tree)


@pytest.fixture(scope="session", autouse=True)
def light_torch(tmp_path_factory):
    import torch._inductor.config

    torch.set_num_threads(1)  # later tests fork, which OpenMP's threads do not survive
    # Trying each vector extension and precompiling headers take longer than all that the tests compile.
    light = {"cpp.simdlen": 1, "cpp.vec_isa_ok": False, "cpp_cache_precompile_headers": False, "compile_threads": 1}
    with pytest.MonkeyPatch.context() as patch, torch._inductor.config.patch(light):
        patch.setenv("TORCHINDUCTOR_CACHE_DIR", str(tmp_path_factory.mktemp("inductor")))
        yield


@pytest.fixture(scope="session")
def package():
    return on_demand()


@pytest.fixture(scope="session")
def ops(package):
    return opsmath.torch.register(package)


@pytest.fixture(scope="session")
def shaper():
    return opsmath.torch.register(on_demand("shaper", ops_dir=Path(__file__).parent / "operators")).shaper
