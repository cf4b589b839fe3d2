# The timing model of the Ascend 950; docs/ascend950-timing.md explains it, and a2.yaml the keys that both chips have.
# "Fitted" figures come from `python -m benchmarks.timing_accuracy_950 --fit`.
extends: ascend950_high_level
timing:
  launch_us: {value: 0.695, source: fitted}
  block_launch_us: {value: 0, source: &as_a2 "uncalibrated: as on the Atlas A2"}
  core_start_us: {value: 0.408, source: fitted}
  core_stagger_us: {value: 0.0151, source: fitted}
  sync_all_us: {value: 0.5, source: *as_a2}
  issue_cycles: {value: 9, source: *as_a2}
  scalar_access_cycles: {value: 10, source: fitted}
  operation_cycles: {value: 1, source: *as_a2}
  division_cycles: {value: 16, source: *as_a2}
  included_operations: {value: 6, source: *as_a2}
  # Of a vector function. Each call of the memory-based API is one.
  vector_start_cycles: {value: 32.3, source: fitted}
  bank_groups: {value: 8, source: &architecture "Ascend C guide, NPU architecture 3510"}
  bank_span_bytes: null
  cube: null
  read_write_conflict_cycles: null
  core_read_gb_s: {value: 165, source: &link "CANN runtime, platform_config/Ascend950PR_9589.ini: 100 bytes a cycle"}
  core_write_gb_s: {value: 165, source: *link}
  # A copy takes at least so long for each separate burst, in global memory or in the UB.
  burst_cycles: {value: 1, source: "uncalibrated: one request in each cycle"}
  hbm_read_latency_us: {value: 0.385, source: fitted}
  l2_read_latency_us: {value: 0.12, source: *as_a2}
  write_latency_us: {value: 0.075, source: *as_a2}
  hbm_peak_gb_s: {value: 1600, source: "asc-devkit data_copy, for the Ascend 950PR"}
  # Above 1, since the copies of 64 cores reach only 90% of a rate.
  hbm_efficiency: {value: 1.12, source: fitted}
  half_rate_copies: {value: 7, source: *as_a2}
  l2_read_gb_s: {value: 4750, source: fitted}
  l2_write_gb_s: {value: 3670, source: *as_a2}
  absorbed_write_cost: {value: 0.203, source: fitted}
  write_back_cost: {value: 1.41, source: fitted}
  l2_keeps_all: {value: 0.784, source: fitted}
  l2_keeps_none: {value: 1.42, source: fitted}
  line_bytes: {value: 128, source: "asc-devkit data_copy: align bursts to 128 bytes"}
  min_copy_bytes: {value: 548, source: fitted}
  misaligned_burst_bytes: {value: 40.1, source: fitted}

  # Register-based code.
  registers:
    # Two computing units work at once. These instructions take one of them for a cycle.
    dual_issue:
      source: &rates "Ascend C manual, appendices on the rates and the dual issue of Reg instructions"
      value: [Abs, AbsSub, Add, AddC, Adds, And, Arange, Axpy, Cast, Compare, Compares, CreateMask, Duplicate, LeakyRelu,
              Max, Maxs, Min, Mins, Move, MoveMask, Mul, MulAddDst, MulDstAdd, Mull, Muls, MulsCast, Neg, Not, Or, Prelu,
              Relu, Select, ShiftLeft, ShiftLefts, ShiftRight, ShiftRights, Sub, SubC, Truncate, UpdateMask, Xor]
    # They take two cycles on integers, a Cast also on 8- and 4-bit floats, and Truncate always.
    slower_on_integers:
      source: *rates
      value: [Abs, Add, AddC, Adds, Arange, Cast, Mul, MulAddDst, Mull, Muls, Neg, Sub, SubC]
    # Each unit does so many elements of these in a cycle, while it goes on with other instructions.
    slow: {value: [Div, Exp, ExpSub, Ln, Log, Sqrt], source: *rates}
    slow_lanes: {value: 16, source: *rates}
    # The cycles of those that take both units.
    single_issue:
      source: *rates
      value: {DeInterleave: 1, Gather: 4, Histograms: 8, Interleave: 1, MaskGenWithRegTensor: 4, Pack: 1, PairReduceElem: 1,
              Reduce: 1, ReduceDataBlock: 1, Squeeze: 5, UnPack: 1, Unsqueeze: 4}
    # The cycles at the UB, which serves two loads in a cycle, or a load and a store.
    loads:
      source: *rates
      value: {LoadAlign: 0.5, LoadAlignTwo: 1, LoadBlocks: 2, LoadGather: 2, LoadGatherB: 2, LoadMask: 0.5, LoadUnAlign: 0.5,
              LoadUnAlignPre: 0.5}
    stores:
      source: *rates
      value: {StoreAlign: 1, StoreAlignTwo: 2, StoreBlocks: 2, StoreMask: 1, StoreScatter: 2, StoreUnAlign: 1, StoreUnAlignPost: 1}
    # The instructions that can wait for their sources at one time.
    queue_length: {value: 64, source: "Ascend C guide, dual issue of instructions"}
    # From the last cycle of any instruction to its result. The manual gives no latencies.
    latency_cycles: {value: 8.22, source: fitted}
    loop_cycles: {value: 6.43, source: fitted}  # as a loop ends
    integer_division_cycles: {value: 45.5, source: fitted}
    # What the compiler makes of another instruction that the chip lacks, such as one on 64-bit integers.
    emulating_instructions: {value: 4, source: "uncalibrated: an estimate"}

  # SIMT. An instruction is that of a warp.
  threads:
    schedulers: {value: 4, source: *architecture}
    start_cycles: {value: 207, source: fitted}
    warp_start_cycles: {value: 2.17, source: fitted}
    operation_cycles: {value: 1, source: "uncalibrated: each scheduler issues an instruction in a cycle"}
    dependent_cycles: {value: 4, source: "uncalibrated: an estimate of the time between the operations of one warp"}
    division_operations: {value: 20.2, source: fitted}
    library_operations: {value: 20, source: "uncalibrated: an estimate for a function such as sinf"}
    # A pattern for the functions of the library that count as one operation, in any case.
    plain_functions:
      source: "after the Ascend C manual's appendix on the SIMT functions that are one instruction"
      value: "__.+|operator|warp|fence|cast|uintdiv|is(finite|inf|nan)|(h2?|u|f)?(abs|ceil|exp|exp2|exp10|floor|fma|max|min|pow|rint|round|sqrt|trunc)f?"
    barrier_cycles: {value: 97.1, source: fitted}
    # A warp's wait for global memory, and the data cache's time for each line that an instruction asks for.
    global_latency_cycles: {value: 209, source: fitted}
    request_cycles: {value: 2.99, source: fitted}
    ub_turn_cycles: {value: 2.26, source: fitted}
    ub_atomic_cycles: {value: 1.42, source: fitted}
    # Atomics on one line of global memory take turns. Those of up to 32 bits are faster if nothing uses their result.
    answered_atomic_us: {value: 0.21, source: fitted}
    merged_atomic_us: {value: 0.0477, source: fitted}
