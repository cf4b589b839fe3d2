"""How far from a board the model is expected to be. docs/profiling.md and docs/ascend950-timing.md have the methods."""

from collections.abc import Collection

from opsmath.chips import DEFAULT_CHIPS, Chip

# On timings that played no part in the model's form or its calibration. They are kept out of the project, so that they
# stay independent.
EXPECTED_ERROR = {"rows": 14, "median_error": 0.10, "p90_error": 0.21}

DISCLAIMER = (
    "Modelled, not measured. On {rows} published board timings that played no part in making the model, its "
    "median error is {median_error:.0%}, and 9 in 10 are within {p90_error:.0%}."
).format_map(EXPECTED_ERROR)

# On the durations that benchmarks/timing_accuracy_cube.py holds out of the fit. No independent ones are known.
CUBE_ERROR = {"rows": 12, "median_error": 0.045, "p90_error": 0.18}
_CUBE_DISCLAIMER = (
    "Modelled, not measured. The model of cube cores was shaped and tuned on the board timings of the vendor's "
    "samples, which are all long launches, so other kernels may be further off than those held out of its fit. On "
    "{rows} of those, its median error is {median_error:.1%}, and 9 in 10 are within {p90_error:.0%}."
).format_map(CUBE_ERROR)

_SOC_950 = "ascend950"
# On the durations that benchmarks/timing_accuracy_950.py holds out of the fit. No independent ones are known.
ERROR_950 = {"rows": 12, "median_error": 0.02, "p90_error": 0.09}
ERROR_950 |= {"simt_rows": 49, "simt_median_error": 0.23, "simt_p90_error": 0.60}
_DISCLAIMER_950 = (
    "Modelled, not measured. The Ascend 950's model was shaped and tuned on the board timings of the vendor's samples, "
    "so other kernels may be further off than those held out of its fit. On {rows} of those, all long streaming "
    "kernels, its median error is {median_error:.0%}, and 9 in 10 are within {p90_error:.0%}. On {simt_rows} with SIMT "
    "they are {simt_median_error:.0%} and {simt_p90_error:.0%}."
).format_map(ERROR_950)

# docs/timing-model.md has the method.
SAMPLING_ERROR = "On the two calls that we compared, that shortened the duration by 0.9% and 1.5%."


def expected_error(chip: Chip, has_cubes: bool = False) -> dict[str, float]:
    return ERROR_950 if chip.soc == _SOC_950 else CUBE_ERROR if has_cubes else EXPECTED_ERROR


def model_note(chip: Chip, rough: Collection[str], has_cubes: bool = False) -> str:
    """`rough` are the instructions whose cost the model only estimates."""
    names = ", ".join(sorted(rough))
    if chip.soc != _SOC_950:
        disclaimer = _CUBE_DISCLAIMER if has_cubes else DISCLAIMER
        return disclaimer + (f" The cost of {names} is only a rough one." if rough else "")
    notes = [_DISCLAIMER_950]
    if chip.name != DEFAULT_CHIPS[_SOC_950]:
        notes.append(f"Those timings are taken to be an {DEFAULT_CHIPS[_SOC_950]}'s; the {chip.name} is uncalibrated.")
    if rough:
        notes.append(f"The cost of {names} is uncalibrated.")
    return " ".join(notes)
