# What all Atlas A2 chips share. Every figure has a value and its source; docs/chips.md explains the keys.
extends: a2_cube_timing
family: {value: Atlas A2, source: &manual "Ascend C manual"}
soc: {value: ascend910b, source: &ini "CANN 8.1.RC1 platform_config/Ascend910B*.ini"}
short_soc_version: {value: Ascend910B, source: *ini}
macros: {value: {__CCE_AICORE__: 220, __NPU_ARCH__: 2201, __DAV_C220_VEC__: 1, __DAV_VEC__: 1}, source: *manual}
system_counter_mhz: {value: 50, source: "Ascend C manual, GetSystemCycle"}
system_workspace_bytes: {value: 16777216, source: "asc-devkit, PlatformAscendC::GetLibApiWorkSpaceSize"}
task_timeout_seconds: {value: 1091, source: "CANN runtime manual, execution control"}
global_padding_bytes: {value: 32, source: "CANN runtime manual, aclrtMalloc"}
l2_bytes_per_cycle: {value: 110, source: *ini}
hbm_bytes_per_cycle: {value: 32, source: *ini}

kernel_types:
  source: "Ascend C manual, KERNEL_TASK_TYPE"
  value:
    AIV_ONLY: [vector]
    MIX_AIV_1_0: [vector]
    AIC_ONLY: [cube]
    MIX_AIC_1_0: [cube]
    MIX_AIC_1_1: [cube, vector]
    MIX_AIC_1_2: [cube, vector, vector]

cores:
  vector:
    pipes:
      source: *manual
      value: {S: {unit: scalar}, V: {unit: vector}, MTE2: {unit: copy}, MTE3: {unit: copy}}
    memories:
      UB:
        bytes: {value: 196608, source: *ini}
        alignment: {value: 32, source: *ini}
        reported_bytes: {value: 196352, source: "asc-devkit, PlatformAscendC::GetCoreMemSize"}
        reserved_bytes: {value: 8192, source: "Ascend C manual, Select"}
        positions: {value: [VECIN, VECOUT, VECCALC], source: "Ascend C manual, TPosition"}
        queue_events: {value: {inward: MTE2_V, outward: V_MTE3, through: MTE2_MTE3}, source: "Ascend C manual, TQueBind"}
    copies: {value: {GM to UB: MTE2, UB to GM: MTE3, UB to UB: V}, source: "Ascend C manual, DataCopy"}
    events:
      value: [S_V, S_MTE2, S_MTE3, V_S, V_V, V_MTE2, V_MTE3, MTE2_S, MTE2_V, MTE2_MTE3, MTE3_S, MTE3_V, MTE3_MTE2]
      source: "Ascend C manual, SetFlag and WaitFlag"
    event_ids: {value: 8, source: "Ascend C manual, SetFlag and WaitFlag"}
    cross_core_flags: {value: 16, source: "Ascend C manual, CrossCoreSetFlag"}
    pipe_buffers: {value: 64, source: "Ascend C manual, InitBuffer"}
    cache_line_bytes: {value: 64, source: "Ascend C manual, DataCacheCleanAndInvalid"}
  cube:
    macros: {value: {__DAV_C220_CUBE__: 1, __DAV_CUBE__: 1, __DAV_C220_VEC__: null, __DAV_VEC__: null}, source: *manual}
    pipes:
      source: *manual
      value: {S: {unit: scalar}, M: {unit: cube}, MTE1: {unit: copy}, MTE2: {unit: copy}, MTE3: {unit: copy}, FIX: {unit: copy}}
    memories:
      L1:
        bytes: {value: 524288, source: *ini}
        alignment: {value: 32, source: &general "Ascend C manual, general constraints"}
        positions: {value: [A1, B1, C1, TSCM], source: *general}
        queue_events: {value: {inward: MTE2_MTE1, outward: MTE2_MTE3}, source: &bind "Ascend C manual, TQueBind"}
      L0A:
        bytes: {value: 65536, source: *ini}
        alignment: {value: 512, source: *general}
        positions: {value: [A2], source: *general}
        queue_events: {value: {inward: MTE1_M}, source: *bind}
      L0B:
        bytes: {value: 65536, source: *ini}
        alignment: {value: 512, source: *general}
        positions: {value: [B2], source: *general}
        queue_events: {value: {inward: MTE1_M}, source: *bind}
      L0C:
        bytes: {value: 131072, source: *ini}
        alignment: {value: 64, source: *general}
        positions: {value: [CO1], source: *general}
        queue_events: {value: {outward: M_FIX}, source: *bind}
      BT:
        bytes: {value: 1024, source: *ini}
        alignment: {value: 64, source: *general}
        positions: {value: [C2], source: *general}
        queue_events: {value: {inward: MTE1_M}, source: *bind}
      FB:
        bytes: {value: 2048, source: *ini}
        alignment: {value: 64, source: *general}
        positions: {value: [C2PIPE2GM], source: *general}
        queue_events: {value: {inward: FIX_FIX}, source: "inferred: the fixpipe both fills and reads it"}
    copies:
      source: "Ascend C manual, DataCopy, LoadData and Fixpipe"
      value:
        {GM to L1: MTE2, GM to L0A: MTE2, GM to L0B: MTE2, L1 to L0A: MTE1, L1 to L0B: MTE1, L1 to BT: MTE1,
         L1 to GM: MTE3, L1 to FB: FIX, L0C to GM: FIX, L0C to L1: FIX}
    events:
      source: "Ascend C manual, synchronisation within a core; those of the scalar pipe and FIX_FIX are from HardEvent"
      value:
        [M_MTE1, M_MTE2, M_FIX, MTE1_M, MTE1_MTE2, MTE1_MTE3, MTE1_FIX, MTE2_M, MTE2_MTE1, MTE2_MTE3, MTE2_FIX,
         MTE3_MTE1, MTE3_MTE2, MTE3_FIX, FIX_M, FIX_MTE1, FIX_MTE2, FIX_MTE3, FIX_FIX,
         M_S, FIX_S, MTE2_S, MTE3_S, S_MTE2, S_MTE3]
    event_ids: {value: 8, source: "Ascend C manual, SetFlag and WaitFlag"}
    cross_core_flags: {value: 16, source: "Ascend C manual, CrossCoreSetFlag"}
    pipe_buffers: {value: 64, source: "Ascend C manual, InitBuffer"}
    cache_line_bytes: {value: 64, source: "Ascend C manual, DataCacheCleanAndInvalid"}

# The timing model. "Fitted" figures come from `python -m benchmarks.timing_accuracy --fit`.
timing:
  # From the task's start to the first instruction of an empty kernel.
  launch_us: {value: 1.3, source: "empty kernels on a 910B2 take 1.1 to 1.5 us"}
  # Added to that for each block after the first.
  block_launch_us: {value: 0, source: "empty kernels on a 910B2 take no longer on 48 blocks than on 1"}
  # A core fetches its code and tiling data; each block does so this much later than the one before.
  core_start_us: {value: 0.68, source: fitted}
  core_stagger_us: {value: 0.01, source: fitted}
  # From the last core's arrival at a SyncAll, or from a flag or a message between cores, until the others go on.
  sync_all_us: {value: 0.5, source: "estimate, not measured: one write to global memory and one read of it"}
  # The scalar unit's time for issuing one vector instruction or copy, and for one GetValue or SetValue.
  issue_cycles: {value: 9, source: "back-to-back copies on a 910B2 take 5 ns each"}
  scalar_access_cycles: {value: 11.3, source: "asc-devkit add_high_performance, case 0: 34 cycles for three accesses"}
  # Plain C++: an operation or a branch, and a division or remainder by what is not a constant.
  operation_cycles: {value: 1, source: "estimate, not measured: one operation in each cycle"}
  division_cycles: {value: 16, source: "estimate, not measured: usual for a divider that finds a few bits in each cycle"}
  # issue_cycles and scalar_access_cycles come from loops, so they include this many operations before an instruction.
  included_operations: {value: 6, source: "estimate: counted in our kernel of the back-to-back copies"}
  vector_start_cycles: {value: 23, source: "asc-devkit add_high_performance and bank_conflict_ub: 22 to 26"}
  # Consecutive blocks of the UB lie in different groups of banks, and each bank spans this many bytes of addresses.
  bank_groups: {value: 16, source: "asc-devkit bank_conflict_ub"}
  bank_span_bytes: {value: 65536, source: "asc-devkit bank_conflict_ub"}
  # Added to a repeat in which a read and a write meet in one bank.
  read_write_conflict_cycles: {value: 0.8, source: "asc-devkit bank_conflict_ub, cases 4 and 5"}
  core_read_gb_s: {value: 225, source: "one core of a 910B2; msopprof's limit is 220"}
  core_write_gb_s: {value: 187, source: "msopprof device_defs.h"}
  hbm_read_latency_us: {value: 0.3, source: "asc-devkit add_high_performance, case 1: MTE2 time less transfer time"}
  l2_read_latency_us: {value: 0.12, source: "mskpp resource910b.cpp, rates by copy size"}
  write_latency_us: {value: 0.075, source: "mskpp resource910b.cpp, rates by copy size"}
  # HBM and the two directions of L2 are shared. n copies at once reach n / (n + half_rate_copies) of each rate.
  half_rate_copies: {value: 7, source: "reading on 1, 8, 24 and 48 cores of a 910B2: 0.23, 0.77, 1.39, 1.54 TB/s"}
  hbm_efficiency: {value: 0.98, source: fitted}
  l2_read_gb_s: {value: 5550, source: fitted}
  l2_write_gb_s: {value: 3670, source: fitted}
  # HBM time for a written byte, relative to a read one: while L2 absorbs it, and once it must be written back.
  absorbed_write_cost: {value: 0.2, source: fitted}
  write_back_cost: {value: 1.55, source: fitted}
  # L2 holds a line until this many times its size has been touched since; the chance falls linearly to the second.
  l2_keeps_all: {value: 0.54, source: fitted}
  l2_keeps_none: {value: 1.25, source: fitted}
  line_bytes: {value: 512, source: "Ascend C guide, memory access"}
  # A copy costs the memory system at least this much, and each burst that straddles a line this much more.
  min_copy_bytes: {value: 463, source: fitted}
  misaligned_burst_bytes: {value: 512, source: "Ascend C guide, memory access: one more 512-byte line"}
