"""Stand-ins for the rule sets that Bazel itself would download before any build."""

def _files_impl(ctx):
    ctx.file("WORKSPACE")
    for path, text in ctx.attr.files.items():
        ctx.file(path, text)

_files = repository_rule(implementation = _files_impl, attrs = {"files": attr.string_dict()})

def _native(*rules):
    return "".join(["def {0}(**kwargs):\n    native.{0}(**kwargs)\n".format(r) for r in rules])

def _empty_targets(*names):
    return "".join(['filegroup(name = "%s", visibility = ["//visibility:public"])\n' % n for n in names])

def native_shell_rules(name = "rules_shell"):
    """Gives Bazel 7's own shell rules the labels that later versions load them from.

    Args:
      name: of the repository, which is left alone if the workspace has one.
    """
    if native.bazel_version.startswith("7.") and not native.existing_rule(name):
        rules = ["sh_binary", "sh_library", "sh_test"]
        _files(name = name, files = {"shell/BUILD": ""} | {"shell/%s.bzl" % r: _native(r) for r in rules})

def devcheck_offline(name = None):  # buildifier: disable=unused-variable
    """Lets a workspace of C and shell rules build with Bazel 7 and no network.

    Args:
      name: unused.
    """
    _files(name = "rules_cc", files = {
        "cc/BUILD": "",
        "cc/built_in.bzl": "info = CcInfo\ncommon = cc_common\n",
        "cc/defs.bzl": 'load(":built_in.bzl", "common", "info")\nCcInfo = info\ncc_common = common\n' +
                       _native("cc_binary", "cc_library", "cc_test", "cc_toolchain", "cc_toolchain_suite"),
    })
    _files(name = "rules_python", files = {
        "python/BUILD": "",
        "python/defs.bzl": _native("py_binary", "py_library", "py_test"),
    })
    _files(name = "bazel_skylib", files = {
        "BUILD": "",
        "bzl_library.bzl": "def bzl_library(name, **_):\n    native.filegroup(name = name)\n",
    })

    # Loaded with @platforms//:incompatible, so only on a machine where some target is skipped.
    _files(name = "rules_license", files = {
        "rules/BUILD": "",
        "rules/license.bzl": "def license(name, **_):\n    native.filegroup(name = name, applicable_licenses = [])\n",
    })
    _files(name = "remote_coverage_tools", files = {
        "BUILD": _empty_targets("coverage_report_generator", "lcov_merger"),
    })
