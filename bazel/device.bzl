"""Compiles C++ that holds GPU kernels, with the vendor's compiler."""

def _device_object_impl(ctx):
    headers = cc_common.merge_cc_infos(cc_infos = [dep[CcInfo] for dep in ctx.attr.deps]).compilation_context
    output = ctx.actions.declare_file(ctx.label.name + ".pic.o")
    arguments = ctx.actions.args()
    arguments.add_all(ctx.attr.command[1:])
    arguments.add_all(headers.defines, format_each = "-D%s")
    arguments.add_all(headers.quote_includes, format_each = "-I%s")
    arguments.add_all(headers.system_includes, before_each = "-isystem")
    arguments.add_all(["-I.", "-O2", "-c", ctx.file.src, "-o", output])
    ctx.actions.run(
        executable = ctx.attr.command[0],
        arguments = [arguments],
        inputs = depset([ctx.file.src], transitive = [headers.headers]),
        outputs = [output],
        env = ctx.attr.env,
        mnemonic = "DeviceCompile",
        progress_message = "Compiling %s with %s" % (ctx.file.src.short_path, ctx.attr.command[0]),
    )
    return DefaultInfo(files = depset([output]))

device_object = rule(
    implementation = _device_object_impl,
    doc = "An object file for the `srcs` of a cc_binary, which must also link the vendor's runtime.",
    attrs = {
        "command": attr.string_list(mandatory = True, doc = "The compiler and its flags."),
        "deps": attr.label_list(providers = [CcInfo], doc = "For their headers and defines."),
        "env": attr.string_dict(),
        "src": attr.label(mandatory = True, allow_single_file = True),
    },
)
