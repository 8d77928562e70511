"""Every property, and the dc_properties target that has it. Each line is a test and a fuzz target."""

PROPERTIES = {
    "devid_fields": "//props/devid:properties",
    "devid_releases": "//props/devid:properties",
    "release_parse": "//props/devid:properties",
    "setting_parse": "//props/setting:properties",
}
