"""What every detector shares: how a repository says that its subject is there, or is not."""

def required(found):
    """The `target_compatible_with` of whatever needs something that was, or was not, found."""
    return [] if found else ["@platforms//:incompatible"]

def first_existing(ctx, directories, file):
    """The first of `directories` that holds `file`, or None."""
    holders = [d for d in directories if ctx.path(d + "/" + file).exists]
    return holders[0] if holders else None

def _look_again_when_packages_change(ctx):
    """Bazel would keep an answer until its server restarts, and go on skipping what now could run.

    The places that were searched cannot be watched instead: an unreadable one would fail the build.
    """
    if hasattr(ctx, "watch"):  # Bazel 7.1 on
        ctx.watch(ctx.getenv("DPKG_ADMINDIR", "/var/lib/dpkg") + "/status")

def write_repository(ctx, subject, missing, build, values = {}):
    """Writes BUILD, and a found.bzl that exports FOUND, REQUIRED and `values`.

    A target with `target_compatible_with = REQUIRED` is skipped where the subject is missing.

    Args:
      ctx: the repository context.
      subject: what was looked for.
      missing: None if it was found; otherwise what is lost and how to get it.
      build: the BUILD file, which may use FOUND and REQUIRED.
      values: further constants for found.bzl.
    """
    _look_again_when_packages_change(ctx)
    if missing:
        print("devcheck: no %s found: %s" % (subject, missing))  # buildifier: disable=print
    constants = dict(
        values,
        FOUND = not missing,
        REQUIRED = required(not missing),
    )
    ctx.file("found.bzl", "".join(["%s = %r\n" % item for item in constants.items()]))
    ctx.file("BUILD", "\n".join([
        'load("@rules_cc//cc:defs.bzl", "cc_library")',
        'load(":found.bzl", "FOUND", "REQUIRED")',
        # Bazel 9 must be told that these are system headers, whose warnings are not ours.
        'package(default_visibility = ["//visibility:public"], features = ["system_include_paths"])',
        build,
    ]))
