load("//bazel:cc.bzl", "dc_binary", "dc_library")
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

dc_binary(
    name = "sweep",
    testonly = True,
    srcs = ["sweep.c"],
    linkopts = ["-pthread"],
    deps = [":bridge"],
)
