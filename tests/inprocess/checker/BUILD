load("@rules_shell//shell:sh_test.bzl", "sh_test")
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

[
    dc_test(
        name = name,
        srcs = [
            name + ".c",
            "host.c",
            "host.h",
            "next_tool.h",
        ],
        data = [
            ":libnext.so",
            ":libthird.so",
            "//src/checker:libdevcheck.so",
        ],
        linkopts = ["-pthread"],
        tags = tags,
        deps = [
            "//src/command/trace",
            "//src/inprocess/tool:table",
            "@devcheck_jansson",
        ],
    )
    for name, tags in {
        "library_test": ["threads"],
        "life_test": [],  # ThreadSanitizer holds signals back, and so cannot test them
    }.items()
]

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

dc_binary(
    name = "gpu_program",
    testonly = True,
    srcs = ["gpu_program.c"],
    linkopts = ["-ldl"],
    deps = ["//src/inprocess/tool:table"],
)

dc_binary(
    name = "libgpu_user.so",
    testonly = True,
    srcs = ["gpu_user.c"],
    linkopts = ["-ldl"],
    linkshared = True,
    deps = ["//src/tool:abi"],
)

sh_test(
    name = "witnessed_test",
    size = "small",
    srcs = ["witnessed_test.sh"],
    data = [
        ":gpu_program",
        ":libgpu_user.so",
        "//src/checker:libdevcheck.so",
        "//src/cli:devcheck",
        "//src/sim:cuda",
    ],
    deps = [
        "//gpu_tests/sim:shell",
        "//tests/harness",
    ],
)
