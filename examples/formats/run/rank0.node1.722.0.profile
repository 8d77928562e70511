{"format": 1, "pid": 722, "mode": "per-label", "percent": 100,
 "period": 0, "first_calls": 10, "fences": false,
 "seed": 2057985090, "generator": "glibc",
 "rank": 0, "complete": true, "clock": "host", "why_host_clock": "CUPTI gives CUPTI_ERROR_NOT_SUPPORTED; this device or driver cannot time kernels",
 "fenced_gpu_times": false, "launch_times": true, "empty_samples": 0, "lost_samples": 0,
 "calls": 1, "samples": 1,
 "labels": [
  {"label": "step", "calls": 1, "samples": 1, "estimate": "exact", "measured_ns": 134742, "total_ns": 134742, "low_ns": 134742, "high_ns": 134742, "random": {"samples": 0, "sum_ns": 0, "shortest_ns": 0, "longest_ns": 0, "squared_deviations": 0}}],
 "warnings": [
  "without KOKKOS_TOOLS_GLOBALFENCES=on, a GPU kernel's time is only that of its launch"]}
