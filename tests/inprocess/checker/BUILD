load("//bazel:cc.bzl", "dc_binary", "dc_test")

[
    dc_binary(
        name = name,
        testonly = True,
        srcs = [
            "next_tool.c",
            "next_tool.h",
        ],
        linkshared = True,
        deps = ["//src/tool:abi"],
    )
    for name in [
        "libnext.so",
        "libthird.so",
    ]
]

dc_binary(
    name = "librelay.so",
    testonly = True,
    srcs = ["relay.c"],
    linkshared = True,
    deps = ["//src/inprocess/tool:table"],
)

dc_test(
    name = "library_test",
    srcs = [
        "library_test.c",
        "next_tool.h",
    ],
    data = [
        ":libnext.so",
        ":libthird.so",
        "//src/checker:libdevcheck.so",
    ],
    linkopts = ["-pthread"],
    tags = ["threads"],
    deps = [
        "//src/inprocess/tool:table",
        "@devcheck_jansson",
    ],
)

sh_test(
    name = "faults_test",
    size = "medium",
    srcs = ["faults_test.sh"],
    data = [
        "//gpu_tests/sim:cuda_app",
        "//src/cli:devcheck",
        "//src/sim:cuda",
    ],
    deps = [
        "//gpu_tests/sim:shell",
        "//tests/faults",
        "//tests/harness",
    ],
)

sh_test(
    name = "kokkos_test",
    size = "small",
    srcs = ["kokkos_test.sh"],
    data = [
        ":librelay.so",
        "//examples/heat",
        "//src/checker:libdevcheck.so",
        "//src/sampler:libdevcheck_sampler.so",
    ],
    deps = ["//tests/harness"],
)
