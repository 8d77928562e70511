"""A library of the operating system, found by pkg-config."""

load(":found.bzl", "write_repository")

_BUILD = """
cc_library(name = "{name}", srcs = {archives}, defines = {defines}, includes = {includes},
           hdrs = glob(["include*/**/*.h"], allow_empty = True), linkopts = {linkopts},
           target_compatible_with = REQUIRED, visibility = ["{users}"])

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

def _take_archive(ctx):
    """Brings in the static library and its licence, and returns what else it needs, or None."""
    package = ctx.attr.package
    directory = "".join(pkg_config(ctx, "--variable=libdir", package))
    archive = ctx.path("%s/lib%s.a" % (directory, package))
    licence = ctx.path("/usr/share/doc/%s/copyright" % ctx.attr.debian)
    needs = [f for f in pkg_config(ctx, "--static", "--libs", package) or [] if f != "-l" + package]
    ctx.file("trial.c", "int main(void) { return 0; }\n")
    trial = ["cc", "trial.c", "-Wl,--whole-archive", archive, "-Wl,--no-whole-archive", "-ldl"]
    if not licence.exists or ctx.execute(trial + needs).return_code != 0:
        return None
    ctx.symlink(archive, archive.basename)
    ctx.symlink(licence, "licence/%s.txt" % package)
    return needs + ["-ldl"]

def _system_library_impl(ctx):
    flags = pkg_config(ctx, "--cflags", "--libs", ctx.attr.package)
    found = flags != None
    flags = flags or []
    archive_needs = _take_archive(ctx) if found and ctx.attr.prefer_static else None
    write_repository(
        ctx,
        ctx.attr.package,
        None if found else "%s. Debian calls it %s." % (ctx.attr.loss, ctx.attr.debian),
        _BUILD.format(
            name = ctx.attr.target,
            users = Label("//:users_of_command"),
            archives = ["lib%s.a" % ctx.attr.package] if archive_needs else [],
            defines = [f[2:] for f in flags if f.startswith("-D")],
            includes = link_includes(ctx, flags, "include"),
            linkopts = archive_needs or [f for f in flags if f[:2] not in ["-I", "-D"]],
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
    environ = ["PKG_CONFIG_PATH"],
    local = True,
)

def system_library(name, **kwargs):
    """Declares the repository NAME, with the library @NAME. Bzlmod hides that name from the rule."""
    _system_library(name = name, target = name, **kwargs)
