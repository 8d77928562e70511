load("@devcheck_elfutils//:found.bzl", ELFUTILS = "FOUND")
load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_command"])

WITH_ELFUTILS = [
    "address_map.c",
    "address_map.h",
    "binary.c",
    "debug_info.c",
    "debug_info.h",
    "function_name.c",
]

dc_library(
    name = "stack",
    srcs = [
        "binary.h",
        "stack.c",
    ] + (WITH_ELFUTILS if ELFUTILS else ["binary_absent.c"]),
    hdrs = [
        "function_name.h",
        "stack.h",
    ],
    deps = [
        ":frame",
        "//ref",
        "//src/command/verdict:json",
        "@devcheck_elfutils",
    ],
)

# For printers, which need no elfutils.
dc_library(
    name = "frame",
    srcs = ["frame.c"],
    hdrs = ["frame.h"],
    deps = [
        "//ref",
        "//src/command/verdict:json",
    ],
)
