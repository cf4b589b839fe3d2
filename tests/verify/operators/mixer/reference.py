"""The reference of the test operator."""


def mixer(parts, bias, weight, steps, *, gain, mode, shifts=(), negate):
    total = sum(parts) * weight * gain + sum(shifts) + sum(steps)
    if bias is not None:
        total = total + bias if mode == "add" else total - bias
    return -total if negate else total, parts[0] > 0
