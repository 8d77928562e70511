{"format": 1, "pid": 722, "mode": "per-label", "percent": 100,
 "period": 0, "first_calls": 10, "fences": false,
 "seed": 786079944, "generator": "glibc",
 "rank": 0, "complete": true, "clock": "host", "why_host_clock": "CUPTI gives CUPTI_ERROR_NOT_SUPPORTED; another profiler may be using it",
 "fenced_gpu_times": false, "launch_times": true, "empty_samples": 0, "lost_samples": 0,
 "calls": 1, "samples": 1,
 "labels": [
  {"label": "step", "calls": 1, "samples": 1, "estimate": "exact", "measured_ns": 115426, "total_ns": 115426, "low_ns": 115426, "high_ns": 115426, "random": {"samples": 0, "sum_ns": 0, "shortest_ns": 0, "longest_ns": 0, "squared_deviations": 0}}],
 "warnings": [
  "without KOKKOS_TOOLS_GLOBALFENCES=on, a GPU kernel's time is only that of its launch"]}
