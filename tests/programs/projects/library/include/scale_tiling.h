#pragma once

struct ScaleTiling {
    int count;
    float factor;
};
