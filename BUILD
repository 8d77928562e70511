exports_files(["LICENSE"])

# The pages, and the examples that are not packages of their own.
filegroup(
    name = "manual",
    srcs = glob([
        "*.md",
        "docs/*.md",
        "examples/**",
    ]),
    visibility = ["//tests:__subpackages__"],
)

alias(
    name = "devcheck",
    actual = "//src/cli:devcheck",
    visibility = ["//visibility:public"],
)

# Who may depend on what. ref/ depends on nothing, and src/ on nothing but ref/.
package_group(
    name = "users_of_src",
    includes = [":beyond_src"],
    packages = [
        "//",
        "//src/...",
    ],
)

package_group(
    name = "beyond_src",
    packages = [
        "//bench/...",
        "//examples/...",
        "//gpu_tests/...",
        "//packaging/...",
        "//props/...",
        "//tests/...",
        "//tools/...",
    ],
)

package_group(
    name = "users_of_props",
    packages = [
        "//fuzz/...",
        "//gpu_tests/...",
        "//props/...",
        "//tests/...",
    ],
)

# What loads into an application needs only libc: it sees neither the command nor a library.
package_group(
    name = "users_of_command",
    includes = [":beyond_src"],
    packages = [
        "//src/cli",
        "//src/command/...",
        "//src/conform/...",
    ],
)
