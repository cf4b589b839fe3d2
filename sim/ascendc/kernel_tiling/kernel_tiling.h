// Where CANN keeps the tiling structures of its high-level APIs; those that the simulator has come with their API.
#pragma once

#include <cstdint>
