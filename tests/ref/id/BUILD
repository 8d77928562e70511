load("@rules_cc//cc:defs.bzl", "cc_library", "cc_test")
load("@rules_shell//shell:sh_test.bzl", "sh_test")
load("//bazel:cc.bzl", "dc_test")
load("//bazel:kokkos.bzl", "kokkos_binary")

dc_test(
    name = "devid_test",
    srcs = glob(["*_test.c"]),
    deps = [
        "//props/devid:bridge",
        "//tests/ref/vectors:rows",
    ],
)

STRICT = [
    "-pedantic-errors",
    "-Wall",
    "-Wextra",
    "-Wconversion",
    "-Werror",
]

cc_test(
    name = "alone_c_test",
    size = "small",
    srcs = [
        "alone.c",
        "//ref:devid.h",
    ],
    copts = ["-std=c11"] + STRICT,
)

cc_library(
    name = "alone_text",
    textual_hdrs = [
        "alone.c",
        "//ref:devid.h",
    ],
)

cc_test(
    name = "alone_cpp_test",
    size = "small",
    srcs = ["alone.cpp"],
    copts = [
        "-std=c++11",
        "-Wold-style-cast",
    ] + STRICT,
    deps = [":alone_text"],
)

cc_library(
    name = "kokkos_abi",
    hdrs = ["kokkos_abi.h"],
    deps = ["//src/tool:abi"],
)

kokkos_binary(
    name = "kokkos_oracle",
    testonly = True,
    src = "kokkos_oracle.cpp",
    deps = [
        ":kokkos_abi",
        "//ref",
    ],
)

sh_test(
    name = "kokkos_test",
    size = "small",
    srcs = ["kokkos_test.sh"],
    data = [":kokkos_oracle"],
    deps = ["//tests/harness"],
)
