"""The merge gate: which operators a change affects, and the stages that each must pass."""
