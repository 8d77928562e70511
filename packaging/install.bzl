"""Rules that lay files out as they are installed."""

load("@rules_cc//cc:defs.bzl", "CcInfo")

def _install_files_impl(ctx):
    outputs = []
    for target, place in ctx.attr.files.items():
        for source in target.files.to_list():
            output = ctx.actions.declare_file(
                "prefix/" + place + (source.basename if place.endswith("/") else ""),
            )

            # A copy and not a link, since the command looks for its libraries by its real path.
            ctx.actions.run_shell(
                inputs = [source],
                outputs = [output],
                arguments = [source.path, output.path],
                command = 'cp -L "$1" "$2"',
                mnemonic = "Install",
            )
            outputs.append(output)
    return [DefaultInfo(files = depset(outputs), runfiles = ctx.runfiles(outputs))]

install_files = rule(
    implementation = _install_files_impl,
    doc = "Copies files to prefix/ in this package.",
    attrs = {
        "files": attr.label_keyed_string_dict(
            allow_files = True,
            doc = "Each target's place: a directory, which ends in a slash, or a new name.",
        ),
    },
)

def _whole_archive_impl(ctx):
    objects = [
        file
        for linker_input in ctx.attr.library[CcInfo].linking_context.linker_inputs.to_list()
        for library in linker_input.libraries
        for file in library.pic_objects or library.objects
    ]
    output = ctx.actions.declare_file(ctx.label.name + ".a")
    ctx.actions.run_shell(
        inputs = objects,
        outputs = [output],
        arguments = [output.path] + [file.path for file in objects],
        command = 'ar qcsD "$@"',
        mnemonic = "Archive",
        use_default_shell_env = True,
    )
    return [DefaultInfo(files = depset([output]))]

whole_archive = rule(
    implementation = _whole_archive_impl,
    doc = "NAME.a, which holds a library and all that it depends on.",
    attrs = {"library": attr.label(providers = [CcInfo])},
)
