"""The CUDA toolkit: CUDA_HOME, CUDA_PATH, the nvcc on PATH, or the usual place.

Headers are enough for the witness, virtual GPUs and the stand-ins (REQUIRED). Programs with
kernels also need nvcc and the runtime library (NVCC_REQUIRED).
"""

load(":found.bzl", "first_existing", "required", "write_repository")

_BUILD = """
load(":found.bzl", "NVCC_REQUIRED")

# Headers alone: whatever uses them opens the vendor's libraries at run time.
cc_library(name = "headers", hdrs = glob(["include/**/*.h", "cupti/*.h"], allow_empty = True),
           includes = ["include", "cupti"], defines = ["DC_HAVE_CUDA=%d" % int(FOUND)])

# What the simulated node reads the names of the calls from.
filegroup(name = "call_names", srcs = glob(["*/cupti*.h"], allow_empty = True))

# The shared runtime, by RUNPATH, so that LD_LIBRARY_PATH can put another in its place.
cc_library(name = "runtime", deps = [":headers"], linkopts = {linkopts},
           target_compatible_with = NVCC_REQUIRED)
"""

def _roots(ctx):
    chosen = ctx.os.environ.get("CUDA_HOME") or ctx.os.environ.get("CUDA_PATH")
    if chosen:
        return [chosen]
    nvcc = ctx.which("nvcc")
    return ([str(nvcc.realpath.dirname.dirname)] if nvcc else []) + ["/usr/local/cuda"]

def _trees(root):
    """conda keeps headers and libraries under targets/ only."""
    return [root, root + "/targets/x86_64-linux", root + "/targets/sbsa-linux"]

def _major(ctx, include):
    return int(ctx.read(include + "/cuda.h").split("#define CUDA_VERSION ")[1].split("\n")[0]) // 1000

def _toolkit(ctx, root):
    trees = _trees(root)
    include = first_existing(ctx, [t + "/include" for t in trees], "cuda.h")
    cupti = first_existing(ctx, [t + d for t in trees for d in ["/include", "/extras/CUPTI/include"]], "cupti.h")
    if not include or not cupti or not ctx.path(include + "/crt/host_defines.h").exists:
        return None
    major = _major(ctx, include)
    libraries = [t + d for t in trees for d in ["/lib64", "/lib", "/lib/x86_64-linux-gnu"]]
    return None if major < 12 else struct(
        root = root,
        include = include,
        cupti = cupti,
        major = major,
        lib = first_existing(ctx, libraries, "libcudart.so"),
        nvcc = root + "/bin/nvcc" if ctx.path(root + "/bin/nvcc").exists else None,
    )

def _cuda_impl(ctx):
    found = [t for t in [_toolkit(ctx, root) for root in _roots(ctx)] if t]
    kit = found[0] if found else struct(root = None, major = 0, lib = None, nvcc = None)
    if found:
        ctx.symlink(kit.include, "include")
        if kit.cupti != kit.include:
            ctx.symlink(kit.cupti, "cupti")
    write_repository(
        ctx,
        "CUDA toolkit (12 or later, with CUPTI)",
        None if found else "the CUPTI witness, virtual GPUs and the CUDA tests are left out. Set CUDA_HOME.",
        _BUILD.format(linkopts = [
            "-L" + kit.lib,
            "-Wl,--enable-new-dtags,-rpath," + kit.lib,
            "-lcudart",
        ] if kit.lib else []),
        {
            "CUDA_LIB": kit.lib,
            "CUDA_MAJOR": kit.major,
            "CUDA_ROOT": kit.root,
            "NVCC": kit.nvcc,
            "NVCC_REQUIRED": required(kit.nvcc and kit.lib),
        },
    )

detect_cuda = repository_rule(
    implementation = _cuda_impl,
    environ = ["CUDA_HOME", "CUDA_PATH", "PATH"],
    local = True,
)
