load("//bazel:cc.bzl", "dc_binary", "dc_library", "dc_test")
load("//bazel:kokkos.bzl", "kokkos_binary")
load("//bazel:property.bzl", "dc_properties")

# It has no deps, so it cannot include anything from ref/.
dc_library(
    name = "model",
    testonly = True,
    srcs = ["model.c"],
    hdrs = ["model.h"],
)

dc_library(
    name = "bridge",
    testonly = True,
    hdrs = ["bridge.h"],
    deps = [
        ":model",
        "//ref",
    ],
)

dc_properties(
    name = "properties",
    srcs = glob(["*_prop.c"]),
    deps = [":bridge"],
)

dc_test(
    name = "devid_test",
    srcs = glob(["*_test.c"]),
    deps = [
        ":bridge",
        "//props/vectors:rows",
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

dc_binary(
    name = "sweep",
    testonly = True,
    srcs = ["sweep.c"],
    linkopts = ["-pthread"],
    deps = [":bridge"],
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
    deps = ["//props/harness"],
)
