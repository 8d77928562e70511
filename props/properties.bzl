"""Every property, and the dc_properties target that has it. Each line is a test and a fuzz target."""

PROPERTIES = {
    "conform_replay_text": "//props/conform:properties",
    "conform_scenario": "//props/conform:properties",
    "assign_policies": "//props/placement:properties",
    "assign_selection": "//props/placement:properties",
    "assign_settings": "//props/placement:properties",
    "check_fast_twin": "//props/check:twin",
    "check_planted_fault": "//props/check:properties",
    "check_real_release": "//props/check:properties",
    "devid_fields": "//props/devid:properties",
    "devid_releases": "//props/devid:properties",
    "release_parse": "//props/devid:properties",
    "report_sharing": "//props/job:properties",
    "report_stored_run": "//props/report:properties",
    "setting_parse": "//props/setting:properties",
    "suppress_file": "//props/suppress:properties",
    "suppress_patterns": "//props/suppress:properties",
    "text_logs_and_labels": "//props/decode:properties",
    "sample_decisions": "//props/sampler:properties",
    "sample_settings": "//props/sampler:properties",
    "sampler_callbacks": "//props/sampler:library",
    "sampler_summary": "//props/sampler:library",
    "mask_stack": "//props/placement:properties",
    "placement_cpus": "//props/placement:parsers",
    "placement_env_file": "//props/placement:parsers",
}

# These run whole jobs, in processes where no fuzzer's counters would follow. They are only seeded.
JOB_PROPERTIES = {
    "run_does_no_harm": "//props/run:properties",
    "run_never_clean": "//props/run:properties",
}
