exports_files(["tool_exports.map"])
