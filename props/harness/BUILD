sh_library(
    name = "harness",
    testonly = True,
    srcs = ["harness.sh"],
    visibility = ["//:users_of_src"],
)
