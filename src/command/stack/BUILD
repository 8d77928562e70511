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
        "namer.c",
    ] + (WITH_ELFUTILS if ELFUTILS else ["binary_absent.c"]),
    hdrs = [
        "function_name.h",
        "namer.h",
    ],
    deps = [
        ":frame",
        "//ref",
        "//src/command/memory",
        "//src/command/verdict:json",
        "@devcheck_elfutils",
    ],
)

# For printers, which need no elfutils.
dc_library(
    name = "frame",
    srcs = ["frame.c"],
    hdrs = [
        "frame.h",
        "stack.h",
    ],
    deps = [
        "//ref",
        "//src/command/memory",
        "//src/command/verdict:json",
    ],
)
