"""Where nvcc and hipcc are, and how a program that they compiled is linked."""

COMPILER_VARIABLES = ["CUDA_HOME", "CUDA_PATH", "PATH", "ROCM_PATH"]

def _find(ctx, program, variables, usual_root):
    named = [ctx.os.environ[v] + "/bin/" + program for v in variables if ctx.os.environ.get(v)]
    for candidate in named + [ctx.which(program), usual_root + "/bin/" + program]:
        if candidate and ctx.path(candidate).exists:
            return str(candidate)
    return None

def _compiler(ctx, program, flags, runtime):
    # The shared runtime, because virtual GPUs and the HIP witness stand in front of it.
    linkopts = ["-l" + runtime]
    for root in [ctx.path(program).dirname.dirname, ctx.path(program).realpath.dirname.dirname]:
        for directory in ["%s/%s" % (root, lib) for lib in ["lib64", "lib", "targets/x86_64-linux/lib"]]:
            if len(linkopts) == 1 and ctx.path("%s/lib%s.so" % (directory, runtime)).exists:
                linkopts += ["-L" + directory, "-Wl,--enable-new-dtags,-rpath," + directory]
    return {
        "command": [program] + flags,
        "env": {"PATH": ctx.os.environ.get("PATH", "/usr/bin:/bin")},
        "linkopts": linkopts,
    }

def find_nvcc(ctx):
    """Returns a dict of `command`, `env` and `linkopts`, or None."""
    nvcc = _find(ctx, "nvcc", ["CUDA_HOME", "CUDA_PATH"], "/usr/local/cuda")
    return nvcc and _compiler(ctx, nvcc, ["-x", "cu", "-Xcompiler", "-fPIC"], "cudart")

def find_hipcc(ctx):
    """Returns a dict of `command`, `env` and `linkopts`, or None.

    Args:
      ctx: the repository context.
    """
    hipcc = _find(ctx, "hipcc", ["ROCM_PATH"], "/opt/rocm")
    if not hipcc:
        return None
    compiler = _compiler(ctx, hipcc, ["-x", "hip", "-fPIC"], "amdhip64")

    # On a machine that has nvcc too, hipcc would guess otherwise.
    compiler["env"]["HIP_PLATFORM"] = "amd"
    return compiler
