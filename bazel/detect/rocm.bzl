"""ROCm: ROCM_PATH, the hipcc on PATH, /opt/rocm, or a distribution's packages in /usr.

Headers are enough for the witness (REQUIRED). Programs with kernels also need
hipcc and the runtime library (HIPCC_REQUIRED).
"""

load(":found.bzl", "first_existing", "required", "write_repository")

_BUILD = """
load(":found.bzl", "HIPCC_REQUIRED")

# Headers alone: whatever uses them opens the vendor's library at run time.
cc_library(name = "headers", hdrs = glob(["include/**"], allow_empty = True), includes = ["include"],
           defines = ["DC_HAVE_HIP=%d" % int(FOUND), "__HIP_PLATFORM_AMD__"])

# What the simulated node reads the names of the calls from.
filegroup(name = "call_names", srcs = glob(["include/hip/hip_runtime_api.h", "include/hip/amd_detail/*_pt_api.h"], allow_empty = True))

# The runtime, by RUNPATH, so that LD_LIBRARY_PATH can put another in its place.
cc_library(name = "runtime", deps = [":headers"], linkopts = {linkopts},
           target_compatible_with = HIPCC_REQUIRED)
"""

def _roots(ctx):
    if ctx.os.environ.get("ROCM_PATH"):
        return [ctx.os.environ["ROCM_PATH"]]
    hipcc = ctx.which("hipcc")
    return ([str(hipcc.realpath.dirname.dirname)] if hipcc else []) + ["/opt/rocm", "/usr"]

def _rocm_impl(ctx):
    root = first_existing(ctx, _roots(ctx), "include/hip/hip_version.h")
    major, lib, hipcc = 0, None, None
    if root:
        # Only hip/, since the root may be /usr.
        ctx.symlink(root + "/include/hip", "include/hip")
        major = int(ctx.read("include/hip/hip_version.h").split("#define HIP_VERSION_MAJOR ")[1].split("\n")[0])
        directories = ["/lib", "/lib64", "/lib/x86_64-linux-gnu", "/lib/aarch64-linux-gnu"]
        lib = first_existing(ctx, [root + d for d in directories], "libamdhip64.so")
        hipcc = root + "/bin/hipcc" if ctx.path(root + "/bin/hipcc").exists else None
    search = ["-L" + lib, "-Wl,--enable-new-dtags,-rpath," + lib] if lib and root != "/usr" else []
    write_repository(
        ctx,
        "ROCm",
        None if root else "the HIP witness and the HIP tests are left out. Set ROCM_PATH.",
        _BUILD.format(linkopts = search + ["-lamdhip64"]),
        {
            "HIPCC": hipcc,
            "HIPCC_REQUIRED": required(hipcc and lib),
            "HIP_LIB": lib,
            "HIP_MAJOR": major,
            "ROCM_ROOT": root,
        },
    )

detect_rocm = repository_rule(implementation = _rocm_impl, environ = ["ROCM_PATH", "PATH"], local = True)
