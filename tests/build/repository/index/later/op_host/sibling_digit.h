#pragma once

int SiblingDigit();
