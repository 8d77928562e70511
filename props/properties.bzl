"""Every property, and the dc_properties target that has it. Each line is a test and a fuzz target."""

PROPERTIES = {
    "check_planted_fault": "//props/check:properties",
    "check_real_release": "//props/check:properties",
    "devid_fields": "//props/devid:properties",
    "devid_releases": "//props/devid:properties",
    "release_parse": "//props/devid:properties",
    "setting_parse": "//props/setting:properties",
    "text_logs_and_labels": "//props/ids:properties",
    "sample_decisions": "//props/sample:properties",
    "sample_settings": "//props/sample:properties",
    "sampler_callbacks": "//props/sampler:properties",
    "sampler_summary": "//props/sampler:properties",
}
