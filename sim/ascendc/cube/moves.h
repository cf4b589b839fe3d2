// Cube moves: the ways into the cube unit, besides DataCopy.
#pragma once

#include "cube/load_data.h"
#include "cube/load_image.h"
#include "cube/load_intrinsics.h"
#include "cube/other_chips_loads.h"
