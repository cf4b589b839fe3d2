#include "atvoss/util/dag.h"

ge::graphStatus TileForRegisters(gert::TilingContext*) { return ge::GRAPH_SUCCESS; }
