#pragma once

constexpr int kNearerDigit = 0;
