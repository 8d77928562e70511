load("@rules_cc//cc:defs.bzl", "cc_library")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_binary", "dc_shared_library", "dc_test")
load("//bazel:device.bzl", "VENDORS", "device_object")

[
    dc_test(
        name = vendor + "_test",
        srcs = [
            "gpus_test.c",
            "reports.h",
            "witness_test.c",
            vendor + "_witness_test.c",
        ],
        data = data + [":libjoining.so"],
        env = {"LD_LIBRARY_PATH": "src/sim/" + vendor},
        linkopts = ["-Wl,--export-dynamic-symbol=work_for_constructor"],
        tags = ["threads"],
        deps = [
            "//src/sim:%s_runtime" % vendor,
            "//src/inprocess/runtime",
        ],
    )
    for vendor, data in [
        (
            "cuda",
            [":libprofiler.so"],
        ),
        (
            "hip",
            [":libplugin.so"],
        ),
    ]
]

dc_shared_library(
    name = "libplugin.so",
    testonly = True,
    srcs = ["plugin.c"],
    copts = ["-fno-plt"],
    linkopts = ["-Wl,-z,relro,-z,now"],
    exports = "plugin.map",
    deps = ["//src/sim:hip_runtime"],
)

dc_binary(
    name = "libjoining.so",
    testonly = True,
    srcs = ["joining.c"],
    linkopts = ["-pthread"],
    linkshared = True,
)

dc_binary(
    name = "libprofiler.so",
    testonly = True,
    srcs = [
        "profiler.c",
        "//src/sim:cuda/libcupti.so.13",
    ],
    linkshared = True,
    deps = ["@devcheck_cuda//:headers"],
)

cc_library(
    name = "kernels_header",
    hdrs = ["kernels.h"],
)

[device_object(
    name = "kernels_" + name,
    src = "kernels.cu",
    target_compatible_with = vendor.required,
    vendor = name,
    deps = [":kernels_header"],
) for name, vendor in VENDORS.items()]

[dc_test(
    name = name + "_memory_test",
    srcs = [
        "memory_test.c",
        "reports.h",
        ":kernels_" + name,
    ],
    env = {"LD_LIBRARY_PATH": "src/sim/" + name},
    deps = [
        ":kernels_header",
        "//src/inprocess/runtime",
        "//src/sim:%s_runtime" % name,
    ],
) for name in VENDORS]

# Two copies of a HIP runtime, named as Python wheels name theirs, and a library linked to each.
[dc_binary(
    name = "libamdhip64-0000000%d.so" % copy,
    testonly = True,
    srcs = ["small_hip.c"],
    linkopts = ["-Wl,-soname,libamdhip64-0000000%d.so" % copy],
    linkshared = True,
    local_defines = ["DEVICE=%d" % copy],
    deps = ["@devcheck_rocm//:headers"],
) for copy in (1, 2)]

[dc_binary(
    name = "libwheel%d.so" % copy,
    testonly = True,
    srcs = [
        "wheel.c",
        ":libamdhip64-0000000%d.so" % copy,
    ],
    linkshared = True,
    deps = ["@devcheck_rocm//:headers"],
) for copy in (1, 2)]

dc_binary(
    name = "libold_driver.so",
    testonly = True,
    srcs = ["old_driver.c"],
    copts = ["-Wno-missing-prototypes"],
    linkshared = True,
)

dc_test(
    name = "several_test",
    srcs = [
        "reports.h",
        "several_test.c",
    ],
    data = [
        ":libold_driver.so",
        ":libwheel1.so",
        ":libwheel2.so",
    ],
    env = {"LD_LIBRARY_PATH": "src/sim/cuda"},
    deps = [
        "//src/inprocess/runtime",
        "//src/sim:cuda_runtime",
    ],
)

dc_test(
    name = "real_hip_test",
    srcs = ["real_hip_test.c"],
    deps = [
        "//src/inprocess/runtime",
        "//src/inprocess/runtime:allocations",
        "@devcheck_rocm//:runtime",
    ],
)

# Copied under the vendors' names.
dc_binary(
    name = "libempty.so",
    testonly = True,
    linkshared = True,
)

dc_test(
    name = "search_test",
    srcs = ["search_test.c"],
    data = [":libempty.so"],
    deps = ["//src/inprocess/runtime:cupti_library"],
)

dc_test(
    name = "without_vendors_test",
    srcs = ["without_vendors_test.c"],
    data = [":libempty.so"],
    deps = ["//src/inprocess/runtime:without_vendors"],
)

dc_test(
    name = "allocations_test",
    srcs = ["allocations_test.c"],
    deps = ["//src/inprocess/runtime:allocations"],
)

[dc_binary(
    name = "plain_" + name,
    testonly = True,
    srcs = ["plain.c"],
    visibility = ["//tests:__subpackages__"],
    deps = ["//src/sim:%s_runtime" % name],
) for name in VENDORS]

dc_binary(
    name = "libusers_tool.so",
    testonly = True,
    srcs = ["users_tool.c"],
    linkshared = True,
)

[sh_test(
    name = name + "_injection_test",
    size = "small",
    srcs = ["injection_test.sh"],
    data = [
        ":libusers_tool.so",
        ":plain_" + name,
        "//packaging:runtime",
    ],
    env = {"VENDOR": name},
    deps = [
        "//gpu_tests/sim:shell",
        "//tests/harness",
    ],
) for name in VENDORS]

sh_test(
    name = "virtual_test",
    size = "small",
    srcs = ["virtual_test.sh"],
    data = [
        ":plain_cuda",
        "//gpu_tests/sim:cuda_app",
        "//gpu_tests/sim:static_cuda_app",
        "//packaging:runtime",
    ],
    deps = [
        "//gpu_tests/sim:shell",
        "//tests/harness",
    ],
)
