load("//bazel:cc.bzl", "dc_library")
load("//bazel:property.bzl", "dc_properties")

package(default_visibility = ["//:users_of_props"])

# It has no deps, so it cannot include anything from ref/.
dc_library(
    name = "model",
    testonly = True,
    srcs = ["model.c"],
    hdrs = ["model.h"],
)

dc_library(
    name = "launch",
    testonly = True,
    srcs = ["launch.c"],
    hdrs = ["launch.h"],
    deps = ["//ref"],
)

dc_properties(
    name = "properties",
    srcs = [
        "mask_prop.c",
        "policy_prop.c",
        "selection_prop.c",
    ],
    deps = [
        ":launch",
        ":model",
        "//ref",
    ],
)

dc_properties(
    name = "parsers",
    srcs = ["parsers_prop.c"],
    deps = [
        "//ref",
        "//src/command/placement",
        "//src/command/placement:environment",
        "@devcheck_hwloc",
    ],
)
