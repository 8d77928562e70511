exports_files([
    "embed.sh",
    "tool_exports.map",
])
