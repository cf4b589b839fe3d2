extends: a2
cores:
  vector: {count: {value: 48, source: &ini "CANN 8.1.RC1 platform_config/Ascend910B1.ini"}}
  cube: {count: {value: 24, source: *ini}}
clock_mhz: {value: 1850, source: *ini}
l2_bytes: {value: 201326592, source: *ini}
hbm_bytes: {value: 68719476736, source: *ini}
timing:
  hbm_peak_gb_s: {value: 1800, source: "msopprof data_visualize_const.h, default memory"}
