load("//bazel:cc.bzl", "dc_library")

package(default_visibility = ["//:users_of_src"])

dc_library(
    name = "fast",
    srcs = [
        "fast.c",
        "fast_count.c",
        "lock.c",
    ],
    hdrs = [
        "fast.h",
        "label.h",
        "lock.h",
    ],
    copts = ["-fno-plt"],
    deps = [
        "//ref",
        "//src/base/text",
    ],
)

dc_library(
    name = "cpus",
    srcs = ["cpus.c"],
    hdrs = ["cpus.h"],
    deps = ["//src/base/system"],
)

dc_library(
    name = "checker",
    srcs = glob(
        [
            "*.c",
            "*.h",
        ],
        exclude = [
            "cpus.*",
            "fast*",
            "label.h",
            "lock.*",
        ],
    ),
    copts = [
        "-fno-plt",
        "-fomit-frame-pointer",
    ],
    linkopts = [
        "-pthread",
        "-static-libgcc",  # for its unwinder, so that only libc is needed
    ],
    deps = [
        ":cpus",
        ":fast",
        "//ref",
        "//src/base/system",
        "//src/base/text",
        "//src/base/wording",
        "//src/inprocess/runtime",
        "//src/inprocess/runtime:loaded",
        "//src/inprocess/runtime:virtual",
        "//src/inprocess/tool:arguments",
        "//src/inprocess/tool:chain",
    ],
    alwayslink = True,
)
