#pragma once

constexpr int kFromNeighbour = 1;
