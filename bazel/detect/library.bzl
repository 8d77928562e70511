"""A library of the operating system, found by pkg-config."""

load(":found.bzl", "write_repository")

_BUILD = """
cc_library(name = "{name}", srcs = {sources}, defines = {defines}, includes = {includes},
           hdrs = glob(["include*/**/*.h"], allow_empty = True), linkopts = {linkopts},
           linkstatic = True, target_compatible_with = REQUIRED, visibility = ["{users}"])

# Its licence, where its code ends up inside ours.
filegroup(name = "licence", srcs = glob(["licence/*"], allow_empty = True))
"""

def pkg_config(ctx, *arguments):
    """Asks pkg-config.

    Args:
      ctx: the repository context.
      *arguments: its arguments.

    Returns:
      The words that it printed, or None if it is missing or failed.
    """
    program = ctx.which("pkg-config")
    result = ctx.execute([program] + list(arguments)) if program else None
    if not result or result.return_code != 0:
        return None
    return [word for word in result.stdout.strip().split(" ") if word]

def link_includes(ctx, flags, stem):
    """Brings the -I directories among `flags` into the repository.

    Args:
      ctx: the repository context.
      flags: compiler flags.
      stem: how the links' names begin.

    Returns:
      The links' names.
    """
    directories = [flag[2:] for flag in flags if flag.startswith("-I")]
    names = ["%s%d" % (stem, i) for i in range(len(directories))]
    for directory, name in zip(directories, names):
        ctx.symlink(directory, name)
    return names

# The variables that say which system to build for.
TARGET_VARIABLES = ["CC", "PKG_CONFIG_LIBDIR", "PKG_CONFIG_PATH", "PKG_CONFIG_SYSROOT_DIR", "PKG_CONFIG_SYSTEM_INCLUDE_PATH"]

def compiler(ctx, *arguments):
    """Runs the build's C compiler, and returns the result."""
    return ctx.execute([ctx.os.environ.get("CC", "cc")] + list(arguments))

def archive_of(ctx, package, name):
    """Where a pkg-config package would have its static library libNAME.a."""
    return "%s/lib%s.a" % ("".join(pkg_config(ctx, "--variable=libdir", package) or []), name)

def licence_of(ctx, debian):
    """Where a Debian package has its licence."""
    return "%s/usr/share/doc/%s/copyright" % (ctx.os.environ.get("PKG_CONFIG_SYSROOT_DIR", ""), debian)

def _link_in(ctx):
    """Brings in the static library and its licence, and returns how to link it, or None."""
    package = ctx.attr.package
    archive = ctx.path(archive_of(ctx, package, package))
    licence = ctx.path(licence_of(ctx, ctx.attr.debian))
    needs = pkg_config(ctx, "--static", "--libs-only-l", package) or []
    sources = []
    if "-ludev" in needs:
        sources = ["without_udev.c"]
        ctx.symlink(Label(":without_udev.c"), sources[0])
    linkopts = [flag for flag in needs if flag not in ["-l" + package, "-ludev"]] + ["-ldl"]
    ctx.file("trial.c", "int main(void) { return 0; }\n")
    trial = ["trial.c", "-Wl,--whole-archive", archive, "-Wl,--no-whole-archive"] + sources + linkopts
    if not licence.exists or compiler(ctx, *trial).return_code != 0:
        return None
    ctx.symlink(archive, archive.basename)
    ctx.symlink(licence, "licence/%s.txt" % package)
    return struct(sources = sources + [archive.basename], linkopts = linkopts)

def _system_library_impl(ctx):
    flags = pkg_config(ctx, "--cflags", "--libs", ctx.attr.package)
    found = flags != None
    flags = flags or []
    static = _link_in(ctx) if found and ctx.attr.prefer_static else None
    write_repository(
        ctx,
        ctx.attr.package,
        None if found else "%s. Debian calls it %s." % (ctx.attr.loss, ctx.attr.debian),
        _BUILD.format(
            name = ctx.attr.target,
            users = Label("//:users_of_command"),
            sources = static.sources if static else [],
            defines = [f[2:] for f in flags if f.startswith("-D")],
            includes = link_includes(ctx, flags, "include"),
            linkopts = static.linkopts if static else [f for f in flags if f[:2] not in ["-I", "-D"]],
        ),
    )

_system_library = repository_rule(
    implementation = _system_library_impl,
    attrs = {
        "debian": attr.string(doc = "The Debian package that has it."),
        "loss": attr.string(doc = "What cannot be built without it."),
        "package": attr.string(doc = "Its pkg-config name."),
        "prefer_static": attr.bool(doc = "Link it in, if possible, so that users need no package."),
        "target": attr.string(doc = "The name of its cc_library."),
    },
    environ = TARGET_VARIABLES,
    local = True,
)

def system_library(name, **kwargs):
    """Declares the repository NAME, with the library @NAME. Bzlmod hides that name from the rule."""
    _system_library(name = name, target = name, **kwargs)
