load("@devcheck_cuda//:found.bzl", "CUDA_MAJOR", "NVCC_REQUIRED")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_binary", "dc_library")
load("//bazel:device.bzl", "device_object")

PACKED = ["-Xfatbin=-compress-all"]

# CUDA 13 compresses with zstd unless it is told to be quick, and CUDA 12 with LZ4.
KERNEL_SETS = {
    "packed": PACKED,
    "plain": [],
    "ptx": ["-code=compute_75"],
    "quickly_packed": PACKED + (["--compress-mode=speed"] if CUDA_MAJOR >= 13 else []),
}

dc_library(
    name = "kernel_set",
    hdrs = ["kernels.h"],
)

[device_object(
    name = name + "_kernels",
    src = "kernels.cu",
    copts = options + [
        "-arch=" + ("compute_75" if name == "ptx" else "sm_75"),
        "-Wno-deprecated-gpu-targets",
        "-DKERNEL_SET=%s_kernels" % name,
    ],
    target_compatible_with = NVCC_REQUIRED,
    vendor = "cuda",
    deps = [":kernel_set"],
) for name, options in KERNEL_SETS.items()]

dc_binary(
    name = "libinjected.so",
    srcs = ["injected.c"],
    linkshared = True,
)

dc_binary(
    name = "contract",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = ["injected.c"],
    ) + [name + "_kernels" for name in KERNEL_SETS],
    data = [":libinjected.so"],
    linkopts = [
        "-pthread",
        "-rdynamic",  # the stand-in looks up the kernel's twin
    ],
    visibility = ["//:beyond_src"],
    deps = [
        "//src/inprocess/runtime",
        "//src/inprocess/runtime:cuda_driver",
        "//src/inprocess/runtime:names",
        "@devcheck_cuda//:runtime",
    ],
)

sh_test(
    name = "contract_test",
    size = "small",
    srcs = ["contract_test.sh"],
    data = [
        ":contract",
        "//src/inprocess/virtual:libdevcheck_virtual.so",
        "//src/sim:cuda",
    ],
    deps = [
        "//gpu_tests/sim:shell",
        "//tests/harness",
    ],
)
