"""Every property, and the dc_properties target that has it. Each line is a test and a fuzz target."""

PROPERTIES = {
    "assign_policies": "//props/assign:properties",
    "assign_selection": "//props/assign:properties",
    "assign_settings": "//props/assign:properties",
    "check_planted_fault": "//props/check:properties",
    "check_real_release": "//props/check:properties",
    "devid_fields": "//props/devid:properties",
    "devid_releases": "//props/devid:properties",
    "release_parse": "//props/devid:properties",
    "report_sharing": "//props/report:properties",
    "report_stored_run": "//props/report:properties",
    "setting_parse": "//props/setting:properties",
    "text_logs_and_labels": "//props/ids:properties",
    "sample_decisions": "//props/sample:properties",
    "sample_settings": "//props/sample:properties",
    "sampler_callbacks": "//props/sampler:properties",
    "sampler_summary": "//props/sampler:properties",
    "mask_stack": "//props/mask:properties",
    "placement_cpus": "//props/placement:properties",
    "placement_env_file": "//props/placement:properties",
}
