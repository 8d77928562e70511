"""A library of the operating system, found by pkg-config."""

load(":found.bzl", "write_repository")

_BUILD = """
cc_library(name = "{name}", defines = {defines}, includes = {includes},
           hdrs = glob(["include*/**/*.h"], allow_empty = True), linkopts = {linkopts},
           target_compatible_with = REQUIRED)
"""

def _system_library_impl(ctx):
    pkg_config = ctx.which("pkg-config")
    result = ctx.execute([pkg_config, "--cflags", "--libs", ctx.attr.package]) if pkg_config else None
    found = result != None and result.return_code == 0
    flags = [f for f in result.stdout.strip().split(" ") if f] if found else []
    includes = []
    for directory in [f[2:] for f in flags if f.startswith("-I")]:
        includes.append("include%d" % len(includes))
        ctx.symlink(directory, includes[-1])
    write_repository(
        ctx,
        ctx.attr.package,
        None if found else "%s. Debian calls it %s." % (ctx.attr.loss, ctx.attr.debian),
        _BUILD.format(
            name = ctx.name,
            defines = [f[2:] for f in flags if f.startswith("-D")],
            includes = includes,
            linkopts = [f for f in flags if f[:2] not in ["-I", "-D"]],
        ),
    )

system_library = repository_rule(
    implementation = _system_library_impl,
    attrs = {
        "debian": attr.string(doc = "The Debian package that has it."),
        "loss": attr.string(doc = "What cannot be built without it."),
        "package": attr.string(doc = "Its pkg-config name."),
    },
    environ = ["PKG_CONFIG_PATH"],
    local = True,
)
