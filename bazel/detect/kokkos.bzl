"""An installed Kokkos: the prefix in KOKKOS_ROOT, or else the system's."""

load(":compilers.bzl", "COMPILER_VARIABLES", "find_hipcc", "find_nvcc")
load(":found.bzl", "write_repository")

_BUILD = """
cc_library(name = "kokkos", hdrs = glob(["include/**"], allow_empty = True), includes = ["include"],
           linkopts = %r, target_compatible_with = REQUIRED)
"""

_CONFIG = "KokkosCore_config.h"

# These need their own compiler, or a device link, and so Kokkos's CMake package.
_CMAKE_ONLY = ["HPX", "OPENACC", "OPENMPTARGET", "SYCL", "CUDA_RELOCATABLE_DEVICE_CODE", "HIP_RELOCATABLE_DEVICE_CODE"]
_NVIDIA_FAMILIES = ["KEPLER", "MAXWELL", "PASCAL", "VOLTA", "TURING", "AMPERE", "ADA", "HOPPER", "BLACKWELL"]

def _first_existing(ctx, paths):
    return ([path for path in paths if ctx.path(path).exists] + [None])[0]

def _find_libraries(ctx, root):
    multiarch = "lib/%s-linux-gnu" % ctx.os.arch.replace("amd64", "x86_64")
    core = _first_existing(ctx, [
        "%s/%s/lib%skokkoscore.%s" % (root, directory, prefix, suffix)
        for directory in ["lib64", "lib", multiarch]
        for prefix in ["", "trilinos_"]
        for suffix in ["so", "a"]
    ])
    if not core:
        return None
    is_private = core.endswith(".so") and root != "/usr"
    return [core, "-ldl", "-pthread"] + (["-Wl,-rpath,%s" % ctx.path(core).dirname] if is_private else [])

def _read_macros(ctx, path):
    lines = [line.split(" ") for line in ctx.read(path).splitlines() if line.startswith("#define KOKKOS_")]
    return {words[1].removeprefix("KOKKOS_"): words[-1] for words in lines}

def _suffixes(macros, prefixes):
    return [m[len(p):] for m in macros for p in prefixes if m.startswith(p) and m[len(p):][:1].isdigit()]

def _describe(ctx, macros, libraries):
    """Returns what is missing, the constants for found.bzl, and how to link."""
    for option in _CMAKE_ONLY:
        if "ENABLE_" + option in macros:
            return "one with %s can be used only from CMake; see docs/gpu-tests.md." % option, {}, []
    copts = ["-std=c++" + max(["17"] + _suffixes(macros, ["ENABLE_CXX"]))]
    openmp = ["-fopenmp"] if "ENABLE_OPENMP" in macros else []
    backend, compiler = "host", None
    if "ENABLE_CUDA" in macros:
        backend, compiler = "cuda", find_nvcc(ctx)
        copts += ["--extended-lambda"] + ["-Xcompiler=" + flag for flag in openmp]
        copts += ["-arch=sm_" + n for n in _suffixes(macros, ["ARCH_" + f for f in _NVIDIA_FAMILIES])[:1]]
        if compiler:
            libraries = libraries + [f + "/stubs" for f in compiler["linkopts"] if f.startswith("-L")] + ["-lcuda"]
    elif "ENABLE_HIP" in macros:
        backend, compiler = "hip", find_hipcc(ctx)
        chips = _suffixes(macros, ["ARCH_AMD_GFX", "ARCH_VEGA", "ARCH_NAVI"])[:1]
        copts += openmp + ["--offload-arch=gfx" + chip.lower().removesuffix("_apu") for chip in chips]
    else:
        copts += openmp
    if backend != "host" and not compiler:
        return "this one was built for %s, whose compiler is not on PATH." % backend.upper(), {}, []
    values = {
        "KOKKOS_BACKEND": backend,
        "KOKKOS_COMPILER": compiler,
        "KOKKOS_COPTS": copts,
        "KOKKOS_VERSION": int(macros.get("VERSION", "0")),
    }
    return None, values, libraries + openmp + (compiler["linkopts"] if compiler else [])

def _kokkos_impl(ctx):
    named = ctx.os.environ.get("KOKKOS_ROOT")
    root = named or "/usr"
    config = _first_existing(ctx, ["%s/include/%s%s" % (root, d, _CONFIG) for d in ["", "kokkos/", "trilinos/"]])
    libraries = _find_libraries(ctx, root)
    values, linkopts = {}, []
    if config and libraries:
        ctx.symlink(ctx.path(config).dirname, "include")
        missing, values, linkopts = _describe(ctx, _read_macros(ctx, config), libraries)
    elif named:
        missing = "KOKKOS_ROOT is '%s', which lacks include/%s or lib/libkokkoscore." % (named, _CONFIG)
    else:
        missing = "the tests on real Kokkos are left out. Set KOKKOS_ROOT, or install libtrilinos-kokkos-dev."
    unknown = {"KOKKOS_BACKEND": "host", "KOKKOS_COMPILER": None, "KOKKOS_COPTS": [], "KOKKOS_VERSION": 0}
    write_repository(ctx, "usable Kokkos", missing, _BUILD % (linkopts,), unknown | values)

detect_kokkos = repository_rule(
    implementation = _kokkos_impl,
    environ = ["KOKKOS_ROOT"] + COMPILER_VARIABLES,
    local = True,
)
