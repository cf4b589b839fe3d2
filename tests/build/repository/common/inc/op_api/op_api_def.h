// The simulator has a header of this name too, without this constant.
#pragma once

constexpr int kHouseDigit = 1;
