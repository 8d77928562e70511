load("//bazel:cc.bzl", "dc_binary", "dc_shared_library", "dc_test")

[
    dc_test(
        name = vendor + "_test",
        srcs = ["witness_test.c"],
        data = data,
        env = {"LD_LIBRARY_PATH": "src/sim/" + vendor},
        tags = ["threads"],
        deps = [
            "//src/sim:%s_runtime" % vendor,
            "//src/inprocess/runtime",
        ],
    )
    for vendor, data in [
        ("cuda", []),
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

dc_test(
    name = "real_hip_test",
    srcs = ["real_hip_test.c"],
    deps = [
        "//src/inprocess/runtime",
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
    name = "pools_test",
    srcs = ["pools_test.c"],
    deps = ["//src/inprocess/virtual:pools"],
)

sh_test(
    name = "virtual_test",
    size = "small",
    srcs = ["virtual_test.sh"],
    data = [
        "//gpu_tests/sim:cuda_app",
        "//gpu_tests/sim:static_cuda_app",
        "//packaging:runtime",
    ],
    deps = [
        "//gpu_tests/sim:shell",
        "//tests/harness",
    ],
)
