load("//bazel:cc.bzl", "dc_library")
load("//bazel:embed.bzl", "embedded_files")

package(default_visibility = ["//:users_of_command"])

dc_library(
    name = "report",
    srcs = glob(["*.c"]) + [":page"],
    hdrs = glob(["*.h"]),
    deps = [
        "//ref",
        "//src/base/system",
        "//src/base/text",
        "//src/base/wording",
        "//src/command/ci",
        "//src/command/job",
        "//src/command/memory",
        "//src/command/profile",
        "//src/command/stack",
        "//src/command/stack:frame",
        "//src/command/suppress",
        "//src/command/trace",
        "//src/command/verdict",
        "//src/inprocess/runtime",
        "@devcheck_jansson",
    ],
)

embedded_files(
    name = "page",
    files = {
        "dc_page_css": "page.css",
        "dc_page_js": "page.js",
    },
)
