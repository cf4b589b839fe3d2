"""How long Sleep must wait, in ticks of the 50 MHz system counter."""


def ticks(*, cycles):
    if cycles <= 0:
        return 0
    return max(1, cycles * 50_000_000 // 1_650_000_000)
