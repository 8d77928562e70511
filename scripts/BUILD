exports_files(glob(["lib/*.awk"]) + ["lib/design.sh"])
