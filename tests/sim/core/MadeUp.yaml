# No such chip exists. Its vector core has a small UB, and an L1 from which one more pipe copies into the UB.
extends: Ascend910B3
family: Made-up family
macros: {__NPU_ARCH__: 9901, __DAV_C220_VEC__: null}
clock_mhz: 1000
cores:
  vector:
    count: 3
    pipes:
      MTE1: {unit: copy, bytes_per_cycle: 2}
    memories:
      UB: {bytes: 16384, reported_bytes: 16384, reserved_bytes: 0}
      L1: {bytes: 65536, alignment: 128, positions: [A1], queue_events: {inward: MTE2_MTE1}}
    copies: {GM to L1: MTE2, L1 to UB: MTE1}
    events: [MTE2_V, V_MTE2, V_MTE3, MTE3_V, MTE2_MTE3, MTE3_MTE2, MTE2_MTE1, MTE1_MTE2, MTE1_V, V_MTE1]
    event_ids: 2
operations:
  Adds: [bfloat16_t, float]
  Atomics: [half]
casts:
  float to int32_t: [FLOOR]
