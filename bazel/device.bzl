"""Compiles C++ that holds GPU kernels, with nvcc or hipcc."""

load("@devcheck_cuda//:found.bzl", "NVCC", "NVCC_REQUIRED")
load("@devcheck_rocm//:found.bzl", "HIPCC", "HIPCC_REQUIRED")
load("@rules_cc//cc:defs.bzl", "CcInfo", "cc_common")

# What a program with kernels needs of each vendor.
VENDORS = {
    "cuda": struct(
        compiler = NVCC,
        required = NVCC_REQUIRED,
        runtime = "@devcheck_cuda//:runtime",
    ),
    "hip": struct(
        compiler = HIPCC,
        required = HIPCC_REQUIRED,
        runtime = "@devcheck_rocm//:runtime",
    ),
}

def _device_object_impl(ctx):
    headers = cc_common.merge_cc_infos(cc_infos = [dep[CcInfo] for dep in ctx.attr.deps]).compilation_context
    output = ctx.actions.declare_file(ctx.label.name + ".pic.o")
    host_compiler = ctx.attr._host[cc_common.CcToolchainInfo].compiler_executable
    arguments = ctx.actions.args()
    if ctx.attr.vendor == "cuda":
        arguments.add_all(["-x", "cu", "-ccbin", host_compiler, "-Xcompiler=-fPIC"])
    else:
        arguments.add_all(["-x", "hip", "-fPIC"])
    arguments.add_all(ctx.attr.copts)
    arguments.add_all(headers.defines, format_each = "-D%s")
    arguments.add_all(headers.system_includes, before_each = "-isystem")
    arguments.add_all(["-I.", ctx.attr.optimization, "-c", ctx.file.src, "-o", output])
    ctx.actions.run(
        executable = VENDORS[ctx.attr.vendor].compiler,
        arguments = [arguments],
        inputs = depset([ctx.file.src], transitive = [headers.headers]),
        outputs = [output],
        use_default_shell_env = True,
        # Where nvcc is installed too, hipcc would guess otherwise. With a target named, it does
        # not ask this machine for one.
        env = {"HCC_AMDGPU_TARGET": "gfx90a", "HIP_PLATFORM": "amd"},
        mnemonic = "DeviceCompile",
        progress_message = "Compiling %s for %s" % (ctx.file.src.short_path, ctx.attr.vendor),
    )
    return DefaultInfo(files = depset([output]))

device_object = rule(
    implementation = _device_object_impl,
    doc = "An object file for the `srcs` of a cc_binary, which must also link the vendor's runtime.",
    attrs = {
        "copts": attr.string_list(),
        "deps": attr.label_list(providers = [CcInfo], doc = "For their headers and defines."),
        "optimization": attr.string(default = "-O2"),
        "src": attr.label(mandatory = True, allow_single_file = True),
        "vendor": attr.string(mandatory = True, values = list(VENDORS)),
        "_host": attr.label(default = "@bazel_tools//tools/cpp:current_cc_toolchain"),
    },
)
