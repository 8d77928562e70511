load("//bazel:cc.bzl", "dc_library")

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

# The page's style and script as C strings.
genrule(
    name = "page",
    srcs = [
        "page.css",
        "page.js",
    ],
    outs = ["page.c"],
    cmd = """for file in $(SRCS); do
                 echo "const char dc_page_$${file##*.}[] = {"
                 od -An -v -tu1 $$file | sed 's/[0-9][0-9]*/(char)&,/g'
                 echo '0};'
             done >$@""",
)
