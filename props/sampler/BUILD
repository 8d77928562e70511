load("//bazel:cc.bzl", "dc_library")
load("//bazel:property.bzl", "dc_properties")

package(default_visibility = ["//:users_of_props"])

# Has no dependency, so that it can share no mistake with ref/.
dc_library(
    name = "model",
    testonly = True,
    srcs = ["model.c"],
    hdrs = ["model.h"],
)

dc_properties(
    name = "properties",
    srcs = [
        "decisions_prop.c",
        "settings_prop.c",
    ],
    deps = [
        ":model",
        "//ref",
    ],
)

dc_library(
    name = "start",
    testonly = True,
    srcs = ["start.c"],
    hdrs = ["start.h"],
    deps = ["//src/inprocess/sampler"],
)

dc_properties(
    name = "library",
    srcs = [
        "callbacks_prop.c",
        "summary_prop.c",
    ],
    deps = [
        ":start",
        "@devcheck_jansson",
    ],
)
