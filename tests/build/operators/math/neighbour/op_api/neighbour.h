#pragma once

namespace l0op {
int Neighbour(int status);
}
