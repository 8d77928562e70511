load("@rules_shell//shell:sh_binary.bzl", "sh_binary")
load(":install.bzl", "install_files", "whole_archive")

# All that `./dev install` installs.
genrule(
    name = "packaging",
    srcs = [
        ":development",
        ":gpu_tests",
        ":manual",
        ":runtime",
    ],
    outs = ["manifest.txt"],
    cmd = "printf '%s\\n' $(SRCS) | sed 's|.*/packaging/prefix/||' >$@",
)

# A test that lists this as data finds the command at packaging/prefix/bin/devcheck.
install_files(
    name = "runtime",
    files = {
        "//src/checker:libdevcheck.so": "lib/",
        "//src/cli:devcheck": "bin/",
        "//src/sampler:libdevcheck_sampler.so": "lib/",
        "//src/inprocess/virtual:if_built": "lib/devcheck/",
        "//src/sim:cuda_if_built": "lib/devcheck/sim/cuda/",
        "//src/sim:hip": "lib/devcheck/sim/hip/",
    },
    visibility = ["//:beyond_src"],
)

install_files(
    name = "gpu_tests",
    files = {
        ":libscenario": "lib/devcheck/gpu_tests/",
        ":libtour": "lib/devcheck/gpu_tests/",
        "//gpu_tests:programs": "lib/devcheck/gpu_tests/",
        "//gpu_tests/kokkos:sources": "share/devcheck/gpu_tests/kokkos/",
        "//gpu_tests/scenario:sources": "share/devcheck/gpu_tests/scenario/",
        "//gpu_tests/tour:known": "share/devcheck/gpu_tests/tour/known/",
        "//gpu_tests/tour:operation_sources": "share/devcheck/gpu_tests/tour/operations/",
        "//gpu_tests/tour:sources": "share/devcheck/gpu_tests/tour/",
        "//ref:tour/marks.h": "share/devcheck/gpu_tests/tour/ref/tour/",
    },
    visibility = ["//:beyond_src"],
)

install_files(
    name = "development",
    files = {
        ":cmake_version": "lib/cmake/devcheck/",
        ":libdevcheck_guard": "lib/",
        ":libdevcheck_ref": "lib/",
        ":modulefile": "share/modulefiles/devcheck",
        ":pkg_config": "lib/pkgconfig/",
        "//ref:headers": "include/devcheck/",
        "//src/guard:guard.h": "include/devcheck/",
        "devcheck-config-tests.cmake": "lib/cmake/devcheck/",
        "devcheck-config.cmake": "lib/cmake/devcheck/",
    },
    visibility = ["//:beyond_src"],
)

install_files(
    name = "manual",
    files = {
        ":man_page": "share/man/man1/",
        "//:LICENSE": "share/doc/devcheck/",
        "@devcheck_elfutils//:licence": "share/doc/devcheck/third-party/",
        "@devcheck_hwloc//:licence": "share/doc/devcheck/third-party/",
        "@devcheck_jansson//:licence": "share/doc/devcheck/third-party/",
        "completion.bash": "share/bash-completion/completions/devcheck",
        "completion.zsh": "share/zsh/site-functions/_devcheck",
    },
    visibility = ["//:beyond_src"],
)

whole_archive(
    name = "libdevcheck_guard",
    library = "//src/guard",
)

whole_archive(
    name = "libdevcheck_ref",
    library = "//ref",
)

whole_archive(
    name = "libscenario",
    library = "//gpu_tests/scenario:callbacks",
)

whole_archive(
    name = "libtour",
    library = "//gpu_tests/tour:main",
)

# The command is among `srcs` here, because as one of `tools` it would be built a second time.
genrule(
    name = "man_page",
    srcs = [
        "man_page.sh",
        "//src/cli:devcheck",
    ],
    outs = ["devcheck.1"],
    cmd = "bash $(location man_page.sh) $(location //src/cli:devcheck) >$@",
)

[genrule(
    name = name,
    srcs = [
        file + ".in",
        "//src/base/text:version.h",
    ],
    outs = [file],
    cmd = """version=$$(sed -n 's/.*VERSION "\\(.*\\)"/\\1/p' $(location //src/base/text:version.h))
             sed "s/@VERSION@/$$version/" $(location %s.in) >$@""" % file,
) for name, file in [
    ("cmake_version", "devcheck-config-version.cmake"),
    ("modulefile", "module.tcl"),
    ("pkg_config", "devcheck.pc"),
]]

sh_binary(
    name = "under_qemu",
    srcs = ["under_qemu.sh"],
)
