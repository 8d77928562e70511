"""The CUDA toolkit: CUDA_HOME, CUDA_PATH, the nvcc on PATH, or the usual place."""

load(":found.bzl", "write_repository")

_BUILD = """
# Headers alone: whatever uses them opens the vendor's libraries at run time.
cc_library(name = "headers", hdrs = glob(["include/**", "cupti/**"], allow_empty = True),
           includes = ["include", "cupti"], defines = ["DC_HAVE_CUDA=%d" % int(FOUND)])
"""

def _find_root(ctx):
    nvcc = ctx.which("nvcc")
    roots = [ctx.os.environ.get("CUDA_HOME"), ctx.os.environ.get("CUDA_PATH")]
    roots += [str(nvcc.realpath.dirname.dirname) if nvcc else None, "/usr/local/cuda"]
    for root in roots:
        if root and ctx.path(root + "/include/cuda.h").exists:
            return root
    return None

def _cuda_impl(ctx):
    root = _find_root(ctx)
    if root:
        ctx.symlink(root + "/include", "include")
        if ctx.path(root + "/extras/CUPTI/include").exists:
            ctx.symlink(root + "/extras/CUPTI/include", "cupti")
    write_repository(
        ctx,
        "CUDA toolkit",
        None if root else "the CUPTI witness and the CUDA tests are left out. Set CUDA_HOME.",
        _BUILD,
        {"CUDA_ROOT": root},
    )

detect_cuda = repository_rule(
    implementation = _cuda_impl,
    environ = ["CUDA_HOME", "CUDA_PATH", "PATH"],
    local = True,
)
