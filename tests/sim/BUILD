load("@devcheck_cuda//:found.bzl", "CUDA_LIB", "NVCC_REQUIRED", CUDA_REQUIRED = "REQUIRED")
load("@devcheck_mpi//:found.bzl", "LAUNCHERS")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_binary", "dc_library", "dc_shared_library", "dc_test")
load("//bazel:device.bzl", "VENDORS", "device_object")

package(default_testonly = True)

[dc_test(
    name = vendor + "_node_test",
    srcs = ["node_test.c"],
    env = {"LD_LIBRARY_PATH": "src/sim/" + vendor},
    tags = ["threads"],
    deps = ["//src/sim:%s_runtime" % vendor],
) for vendor in VENDORS]

dc_library(
    name = "vendor",
    hdrs = ["vendor.h"],
)

[dc_shared_library(
    name = path,
    srcs = ["vendor.c"],
    linkopts = ["-Wl,-soname," + path.split("/")[-1]],
    exports = "vendor.map",
    deps = [":vendor"],
) for path in [
    "toolkit/libcudart.so.13",
    "wheel/libcudart-0123abcd.so.13",
]]

# An RPATH, which goes before LD_LIBRARY_PATH, and every symbol bound at the start.
STRICT_LINKING = [
    "-Wl,--disable-new-dtags,-z,now",
    "-ldl",
]

dc_binary(
    name = "program",
    srcs = [
        "program.c",
        "toolkit/libcudart.so.13",
    ],
    linkopts = STRICT_LINKING,
    deps = [":vendor"],
)

dc_binary(
    name = "unlinked",
    srcs = [
        "program.c",
        "vendor.c",
    ],
    linkopts = ["-ldl"],
    deps = [":vendor"],
)

dc_binary(
    name = "libextension.so",
    srcs = [
        "extension.c",
        "wheel/libcudart-0123abcd.so.13",
    ],
    linkopts = STRICT_LINKING,
    linkshared = True,
    deps = [":vendor"],
)

sh_test(
    name = "run_test",
    size = "small",
    srcs = ["run_test.sh"],
    data = [
        "wheel/libcudart-0123abcd.so.13",
        ":libextension.so",
        ":program",
        ":unlinked",
        "//gpu_tests/sim:cuda_app",
        "//packaging:runtime",
    ],
    target_compatible_with = CUDA_REQUIRED,
    deps = ["//tests/harness"],
)

[sh_test(
    name = mpi + "_test",
    size = "small",
    srcs = ["mpi_test.sh"],
    args = [launcher],
    data = [
        ":program",
        "//packaging:runtime",
    ],
    tags = ["block-network"],
    target_compatible_with = CUDA_REQUIRED,
    deps = ["//tests/harness"],
) for mpi, launcher in LAUNCHERS.items() if launcher]

[device_object(
    name = vendor + "_architecture_object",
    src = "architecture.cu",
    copts = [option],
    target_compatible_with = VENDORS[vendor].required,
    vendor = vendor,
) for vendor, option in [
    ("cuda", "-arch=sm_86"),
    ("hip", "--offload-arch=gfx1030"),
]]

[dc_binary(
    name = vendor + "_architecture",
    srcs = [vendor + "_architecture_object"],
    deps = [VENDORS[vendor].runtime],
) for vendor in VENDORS]

dc_binary(
    name = "static_runtime",
    srcs = ["count.c"],
    linkopts = [
        "-L%s" % CUDA_LIB,
        "-lcudart_static",
        "-ldl",
        "-lrt",
        "-pthread",
    ],
    target_compatible_with = NVCC_REQUIRED,
    deps = [":vendor"],
)

[sh_test(
    name = vendor + "_compiled_test",
    size = "small",
    srcs = ["compiled_test.sh"],
    args = [vendor],
    data = [
        vendor + "_architecture",
        "//packaging:runtime",
    ] + ([":static_runtime"] if vendor == "cuda" else []),
    deps = ["//tests/harness"],
) for vendor in VENDORS]
