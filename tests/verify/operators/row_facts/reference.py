"""The reference of the test operator."""


def row_facts(x):
    return x.max(-1), x.argmax(-1), x.var(-1)
