# What all Ascend 950 chips share, where they differ from the Atlas A2. docs/chips.md explains the keys.
# The manual gives both the same kernel types, pipes, events, event ids, flags between cores and cache line.
extends: ascend950_timing
family: {value: Ascend 950, source: &manual "Ascend C manual"}
soc: {value: ascend950, source: &ini "CANN runtime, platform_config/Ascend950PR_*.ini"}
short_soc_version: {value: Ascend950, source: *ini}
macros:
  source: *manual
  value: {__CCE_AICORE__: 310, __NPU_ARCH__: 3510, __DAV_C310__: 1, __DAV_C310_VEC__: 1, __DAV_C220_VEC__: null}
system_counter_mhz: {value: 1000, source: "Ascend C manual, GetSystemCycle"}
l2_bytes_per_cycle: {value: 100, source: *ini}
hbm_bytes_per_cycle: {value: 31, source: *ini}

cores:
  vector:
    vector_register_bytes: {value: 256, source: *ini}
    memories:
      UB:
        bytes: {value: 253952, source: "Ascend C manual, GetUBSizeInBytes"}
        # 6 KB for the stacks of vector functions, and 2 for the toolkit's calls.
        withheld_bytes: {value: 8192, source: "Ascend C manual, GetRuntimeUBSize and the options of bisheng"}
        reported_bytes: null
        reserved_bytes: null
  # Not simulated. Tiling asks for their number and their memories.
  cube:
    pipes: null
    memories:
      L0C: {bytes: {value: 262144, source: *ini}}
      BT: {bytes: {value: 4096, source: *ini}}
      FB: {bytes: {value: 4096, source: *ini}}
