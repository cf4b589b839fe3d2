"""How far from a board the model is expected to be. docs/profiling.md has the method."""

# On timings that played no part in the model's form or its calibration. They are kept out of the project, so that they
# stay independent.
EXPECTED_ERROR = {"rows": 14, "median_error": 0.10, "p90_error": 0.21}

DISCLAIMER = (
    "Modelled, not measured. On {rows} published board timings that played no part in making the model, its "
    "median error is {median_error:.0%}, and 9 in 10 are within {p90_error:.0%}."
).format_map(EXPECTED_ERROR)

# docs/timing-model.md has the method.
SAMPLING_ERROR = "On the two calls that we compared, that shortened the duration by 0.9% and 1.5%."
