"""An installed Kokkos: the prefix in KOKKOS_ROOT, or else the system's."""

load(":found.bzl", "first_existing", "write_repository")

_BUILD = """
load("@devcheck_cuda//:found.bzl", "CUDA_LIB")
load(":found.bzl", "KOKKOS_BACKEND")

# Kokkos calls the CUDA driver too, which a machine that only builds has as a stub.
DRIVER = ["-L{}/stubs".format(CUDA_LIB), "-lcuda"] if KOKKOS_BACKEND == "cuda" else []

cc_library(name = "kokkos", hdrs = glob(["include/**"], allow_empty = True), includes = ["include"],
           linkopts = %r + DRIVER, target_compatible_with = REQUIRED)
"""

_CONFIG = "KokkosCore_config.h"

# These need their own compiler, or a device link, and so Kokkos's CMake package.
_CMAKE_ONLY = ["HPX", "OPENACC", "OPENMPTARGET", "SYCL", "CUDA_RELOCATABLE_DEVICE_CODE", "HIP_RELOCATABLE_DEVICE_CODE"]
_NVIDIA_FAMILIES = ["KEPLER", "MAXWELL", "PASCAL", "VOLTA", "TURING", "AMPERE", "ADA", "HOPPER", "BLACKWELL"]

def _find_libraries(ctx, root):
    directories = [root + d for d in ["/lib64", "/lib", "/lib/x86_64-linux-gnu", "/lib/aarch64-linux-gnu"]]
    for name in ["libkokkoscore.so", "libkokkoscore.a", "libtrilinos_kokkoscore.so"]:
        directory = first_existing(ctx, directories, name)
        if directory:
            search = ["-Wl,-rpath," + directory] if name.endswith(".so") and root != "/usr" else []
            containers = directory + "/" + name.replace("core", "containers")
            libraries = ([containers] if ctx.path(containers).exists else []) + [directory + "/" + name]
            return libraries + ["-ldl", "-pthread"] + search
    return []

def _read_macros(ctx, path):
    lines = [line.split(" ") for line in ctx.read(path).splitlines() if line.startswith("#define KOKKOS_")]
    return {words[1].removeprefix("KOKKOS_"): words[-1] for words in lines}

def _suffixes(macros, prefixes):
    return [m[len(p):] for m in macros for p in prefixes if m.startswith(p) and m[len(p):][:1].isdigit()]

def _how_to_compile(macros, openmp):
    """Returns the backend and its compiler's flags."""
    standard = ["-std=c++" + max(["17"] + _suffixes(macros, ["ENABLE_CXX"]))]
    if "ENABLE_CUDA" in macros:
        chips = _suffixes(macros, ["ARCH_" + family for family in _NVIDIA_FAMILIES])
        flags = ["-arch=sm_" + chip for chip in chips[:1]] + ["-Xcompiler=" + flag for flag in openmp]
        return "cuda", standard + ["--extended-lambda", "--expt-relaxed-constexpr"] + flags
    if "ENABLE_HIP" in macros:
        chips = _suffixes(macros, ["ARCH_AMD_GFX", "ARCH_VEGA", "ARCH_NAVI"])
        flags = ["--offload-arch=gfx" + chip.lower().removesuffix("_apu") for chip in chips[:1]]
        return "hip", standard + openmp + flags
    return "host", standard + openmp

def _why_missing(named, is_installed, macros):
    for option in _CMAKE_ONLY:
        if "ENABLE_" + option in macros:
            return "one with %s can be used only from CMake; see docs/gpu-tests.md." % option
    if is_installed:
        return None
    if named:
        return "KOKKOS_ROOT is '%s', which lacks include/%s or lib/libkokkoscore." % (named, _CONFIG)
    return "the tests on real Kokkos are left out. Set KOKKOS_ROOT, or install libtrilinos-kokkos-dev."

def _kokkos_impl(ctx):
    named = ctx.os.environ.get("KOKKOS_ROOT")
    root = named or "/usr"
    include = first_existing(ctx, [root + "/include" + d for d in ["", "/kokkos", "/trilinos"]], _CONFIG)
    libraries = _find_libraries(ctx, root)
    macros = _read_macros(ctx, include + "/" + _CONFIG) if include else {}
    openmp = ["-fopenmp"] if "ENABLE_OPENMP" in macros else []
    backend, copts = _how_to_compile(macros, openmp)
    if include:
        ctx.symlink(include, "include")
    write_repository(
        ctx,
        "usable Kokkos",
        _why_missing(named, include and libraries, macros),
        _BUILD % (libraries + openmp,),
        {
            "KOKKOS_BACKEND": backend,
            "KOKKOS_COPTS": copts,
            "KOKKOS_HEADERS": include or "",
            "KOKKOS_VERSION": int(macros.get("VERSION", "0")),
        },
    )

detect_kokkos = repository_rule(implementation = _kokkos_impl, environ = ["KOKKOS_ROOT"], local = True)
