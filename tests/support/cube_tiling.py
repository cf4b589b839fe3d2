"""The fields of TCubeTiling, in the order of the manual's header. `aS` stands for ALayoutInfoS, and so on."""

_NAMES = """
usedCoreNum M N Ka Kb singleCoreM singleCoreN singleCoreK baseM baseN baseK depthA1 depthB1 stepM stepN isBias
transLength iterateOrder shareMode shareL1Size shareL0CSize shareUbSize batchM batchN singleBatchM singleBatchN stepKa
stepKb depthAL1CacheUB depthBL1CacheUB dbL0A dbL0B dbL0C aB aS aN aG aD bB bS bN bG bD cB cS1 cN cG cS2 BatchNum
mxTypePara
"""
TILING_FIELDS = _NAMES.split()
