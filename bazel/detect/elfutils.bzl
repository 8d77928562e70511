"""What names a stack's frames: libdw and libelf of elfutils, and the C++ runtime's demangler."""

load(":found.bzl", "write_repository")
load(":library.bzl", "TARGET_VARIABLES", "archive_of", "compiler", "licence_of", "link_includes", "pkg_config")

_BUILD = """
cc_library(name = "devcheck_elfutils", srcs = {archives}, includes = {includes},
           hdrs = glob(["include*/**/*.h"], allow_empty = True), linkopts = {linkopts},
           visibility = ["{users}"])

# Their licences, where their code ends up inside ours.
filegroup(name = "licence", srcs = glob(["licence/*"], allow_empty = True))
"""

_TRIAL = """
char dwarf_begin_elf(void), dwelf_elf_gnu_debuglink(void), __cxa_demangle(void);
int main(void) { return dwarf_begin_elf() + dwelf_elf_gnu_debuglink() + __cxa_demangle(); }
"""

_NOTICE = """The devcheck command contains libdw and libelf of elfutils {version}, unchanged, under
the GNU Lesser General Public License, version 3 (LGPL-3.txt, with GPL-3.txt). Their source is
Debian's source package elfutils, version {debian}. docs/install.md in devcheck's source says how
to link the command with another version of them.

"""

def _take_archives(ctx):
    """Brings in the static libraries and their licences, and returns the former, or []."""
    uses_zstd = "-lzstd" in (pkg_config(ctx, "--static", "--libs", "libelf") or [])
    libraries = [("libdw", "dw"), ("libelf", "elf"), ("zlib", "z")] + ([("libzstd", "zstd")] if uses_zstd else [])
    paths = [archive_of(ctx, package, name) for package, name in libraries]
    paths.append(compiler(ctx, "-print-file-name=libsupc++.a").stdout.strip())
    names = [path.split("/")[-1] for path in paths]
    licences = {
        "GPL-3": "/usr/share/common-licenses/GPL-3",
        "LGPL-3": "/usr/share/common-licenses/LGPL-3",
        "zlib": licence_of(ctx, "zlib1g-dev"),
    } | ({"zstd": licence_of(ctx, "libzstd-dev")} if uses_zstd else {})
    needed = licences.values() + [licence_of(ctx, "libdw-dev")]
    ctx.file("trial.c", _TRIAL)
    if not all([ctx.path(file).exists for file in needed]):
        return []
    if compiler(ctx, "trial.c", *(paths + ["-ldl", "-pthread"])).return_code != 0:
        return []

    for name, path in zip(names, paths):
        ctx.symlink(path, name)
    for name, path in licences.items():
        ctx.symlink(path, "licence/%s.txt" % name)
    notice = _NOTICE.format(
        version = pkg_config(ctx, "--modversion", "libdw")[0],
        debian = ctx.execute(["dpkg-query", "-W", "-f=${source:Version}", "libdw-dev"]).stdout,
    )
    ctx.file("licence/elfutils.txt", notice + ctx.read(licence_of(ctx, "libdw-dev")), executable = False, legacy_utf8 = True)
    return names

def _detect_elfutils_impl(ctx):
    flags = pkg_config(ctx, "--cflags", "--libs", "libdw", "libelf")
    may_link_in = flags and not ctx.os.environ.get("DEVCHECK_SHARED_ELFUTILS")
    archives = _take_archives(ctx) if may_link_in else []
    shared = [flag for flag in flags if not flag.startswith("-I")] + ["-lstdc++"] if flags else []
    write_repository(
        ctx,
        "libdw",
        None if flags else "stacks will show addresses, not names. Debian calls it libdw-dev.",
        _BUILD.format(
            archives = archives,
            includes = link_includes(ctx, flags or [], "include"),
            linkopts = ["-ldl", "-pthread"] if archives else shared,
            users = Label("//:users_of_command"),
        ),
    )

detect_elfutils = repository_rule(
    implementation = _detect_elfutils_impl,
    environ = ["DEVCHECK_SHARED_ELFUTILS"] + TARGET_VARIABLES,
    local = True,
)
