exports_files(glob(["lib/*.awk"]))
