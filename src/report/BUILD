load("//bazel:cc.bzl", "dc_library")
load("//bazel:embed.bzl", "embedded_files")

package(default_visibility = ["//:users_of_src"])

dc_library(
    name = "report",
    srcs = glob(["*.c"]) + [":page"],
    hdrs = glob(["*.h"]),
    deps = [
        "//ref",
        "//src/placement",
        "//src/text",
        "//src/verdict",
        "//src/wording",
    ],
)

embedded_files(
    name = "page",
    files = {
        "dc_page_css": "page.css",
        "dc_page_js": "page.js",
    },
)
