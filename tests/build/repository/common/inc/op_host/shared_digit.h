#pragma once

int SharedDigit();
