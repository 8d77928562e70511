"""Puts files into a program, so that it needs none beside it."""

def embedded_files(name, files):
    """Writes NAME.c.

    Args:
      name: of the source file.
      files: from a C name to a file. The name gets its bytes and a NUL, and NAME_size their count.
    """
    script = Label("//bazel:embed.sh")
    words = ["%s $(location %s)" % entry for entry in files.items()]
    native.genrule(
        name = name,
        srcs = files.values(),
        outs = [name + ".c"],
        cmd = "$(location %s) %s >$@" % (script, " ".join(words)),
        tools = [script],
        visibility = ["//visibility:private"],
    )
