# See topology() in placement.sh. Hardware threads are numbered as Linux does: all first ones first.
function mask(first, count, repeats,    words, top, i, r, bit, text) {
    for (r = 0; r < repeats; r++)
        for (i = 0; i < count; i++) {
            bit = first + i + r * all_cores
            words[top = int(bit / 32)] += 2 ^ (bit % 32)
        }
    for (i = top; i >= 0; i--)
        text = text sprintf("0x%04x%04x%s", words[i] / 65536, words[i] % 65536, i ? "," : "")
    return text
}

function object(type, number, cpus, nodes, ending) {
    printf "<object type=\"%s\" os_index=\"%d\" cpuset=\"%s\" complete_cpuset=\"%s\" ", type, number, cpus, cpus
    printf "nodeset=\"%s\" complete_nodeset=\"%s\"%s>\n", nodes, nodes, ending
}

function gpu(number,    i, part, tile) {
    printf "<object type=\"PCIDev\" pci_busid=\"%04x:02:00.0\" pci_type=\"%s [0000:0000] 00\">\n", number,
        apis ~ /rsmi/ ? "0380 [1002:7408]" : apis ~ /ze/ ? "0380 [8086:0bd6]" : "0302 [10de:20b0]"
    for (i = 1; i in api && apis != "pci"; i++) for (part = 0; part < partitions; part++) {
        printf "<object type=\"OSDev\" name=\"%s%d\" osdev_type=\"5\">\n", api[i] (api[i] == "opencl" ? "0d" : ""),
            number * partitions + part
        if (api[i] == "nvml")
            printf "<info name=\"NVIDIAUUID\" value=\"GPU-%04x7e57-0000-4000-8000-000000000000\"/>\n", number
        if (api[i] == "rsmi")
            printf "<info name=\"AMDUUID\" value=\"%x7e5700000000\"/>\n", number + 1
        print "</object>"
        for (tile = 0; tile < 2 && api[i] == "ze"; tile++)
            printf "<object type=\"OSDev\" name=\"ze%d.%d\" osdev_type=\"5\"/>\n", number, tile
    }
    print "</object>"
}

function numa(d,    cpus, nodes, core, thread, list, i) {
    cpus = mask(d * cores, cores, threads)
    nodes = mask(d, 1, 1)
    object("Group", d, cpus, nodes)
    object("NUMANode", d, cpus, nodes, "/")
    for (core = d * cores; core < (d + 1) * cores; core++) {
        object("Core", core, mask(core, 1, threads), nodes)
        for (thread = core; thread < threads * all_cores; thread += all_cores)
            object("PU", thread, mask(thread, 1, 1), nodes, "/")
        print "</object>"
    }
    split(domain[d + 1], list, ",")
    for (i = 1; i in list && list[i] != "-"; i++)
        gpu(list[i])
    print "</object>"
}

BEGIN {
    split(apis, api, ",")
    count = split(domains, domain, " ")
    all_cores = count * cores
    each = count / packages
    print "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<topology version=\"2.0\">"
    object("Machine", 0, mask(0, all_cores, threads), mask(0, count, 1))
    for (p = 0; p < packages; p++) {
        object("Package", p, mask(p * each * cores, each * cores, threads), mask(p * each, each, 1))
        for (n = p * each; n < (p + 1) * each; n++)
            numa(n)
        print "</object>"
    }
    print "</object>\n</topology>"
}
