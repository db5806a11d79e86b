// Lets a kernel overlap the one before it. Needs sm_90 or later.
#pragma once

#include "../common/dependent.cuh"

struct Dependent {
    __device__ void wait() {
        wait_for_earlier_launch();
    }
};
