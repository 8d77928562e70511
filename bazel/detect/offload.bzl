"""Compilers for SYCL, OpenMP target and OpenACC, which only gpu_tests needs.

Each variable holds a shell command with its flags, and may be empty to leave that runtime out.
Without it, a compiler on PATH is taken if its flags do not depend on the GPU.
"""

load(":found.bzl", "write_repository")

_RUNTIMES = {
    "openacc": struct(variable = "OPENACC_CC", usual = {"nvc": "-acc=gpu"}),
    "openmp": struct(variable = "OPENMP_TARGET_CC", usual = {"icx": "-fiopenmp -fopenmp-targets=spir64"}),
    "sycl": struct(variable = "SYCL_CXX", usual = {"icpx": "-fsycl"}),
}

def _compiler(ctx, runtime):
    found = ["%s %s" % (ctx.which(name), flags) for name, flags in runtime.usual.items() if ctx.which(name)]
    return ctx.os.environ.get(runtime.variable, found[0] if found else "")

def _offload_impl(ctx):
    compilers = {name: _compiler(ctx, runtime) for name, runtime in _RUNTIMES.items()}
    write_repository(ctx, "offloading compiler", None, "", {
        "COMPILERS": {name: command for name, command in compilers.items() if command},
    })

detect_offload = repository_rule(
    implementation = _offload_impl,
    environ = [runtime.variable for runtime in _RUNTIMES.values()] + ["PATH"],
    local = True,
)
