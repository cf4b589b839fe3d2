"""The reference of the test operator."""


def unstack(x):
    return list(x)
