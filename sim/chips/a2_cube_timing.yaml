# The timing model of the Atlas A2's cube cores; docs/cube-timing.md explains it.
# "Fitted" figures come from `python -m benchmarks.timing_accuracy_cube --fit`.
extends: a2_operations
timing:
  cube:
    # 16 x 16 x 16 of 16 bits. Narrower types go faster in proportion; float takes two cycles unless it is HF32.
    multiply_add_bits_per_cycle: {value: 65536, source: &rates "Ascend C manual, theoretical rates of the cube's instructions"}
    # An instruction holds its pipe so much longer than its data needs. The next one overlaps its latency.
    product_start_cycles: {value: 2.92, source: fitted}
    product_latency_cycles: {value: 47.5, source: fitted}
    load_start_cycles: {value: 18.5, source: fitted}
    load_latency_cycles: {value: 22.3, source: fitted}
    # Of a copy or a fill within the core, by the memory that it writes.
    bytes_per_cycle:
      value: {L0A: 256, L0B: 128, BT: 32, FB: 32, L1: 128}
      source: *rates
    # The elements that the fixpipe takes from L0C.
    results_per_cycle: {value: 64, source: *rates}
    # A copy from global memory holds the core's link for its bytes, and for each row or burst.
    read_bytes_per_cycle: {value: 125, source: fitted}
    row_cycles: {value: 2.42, source: fitted}
    # A separate row costs L2 and HBM at least this much.
    least_row_bytes: {value: 194, source: fitted}
    # The scalar unit's work in the Matmul API, for each Mmad and for each copy from or to global memory.
    api_product_cycles: {value: 192, source: fitted}
    api_copy_cycles: {value: 110, source: fitted}
