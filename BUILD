exports_files(["LICENSE"])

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
    ],
)

package_group(
    name = "users_of_props",
    packages = [
        "//fuzz/...",
        "//props/...",
    ],
)
