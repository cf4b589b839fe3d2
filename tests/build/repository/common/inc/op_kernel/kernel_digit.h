#pragma once

constexpr int kKernelDigit = 300;
