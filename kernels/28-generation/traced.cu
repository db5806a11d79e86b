// The kernels of `dependent.cu`, which also note the time.
#pragma measured needs_gpu "it reads the GPU's clock"
#pragma measured least_arch 90
#include "dependent.cuh"
#include "stages.cuh"

constexpr int MAX_LAUNCHES = 256;

// When a launch's first block started, when that block's wait ended, and when
// the last block ended. The clock only rises, so nothing need clear these.
__device__ unsigned long long STAMPS[MAX_LAUNCHES][3];

struct Traced : Dependent {
    int launch;

    __device__ void stamp(int which, bool is_wanted) {
        if (threadIdx.x != 0 || !is_wanted || launch >= MAX_LAUNCHES) return;
        unsigned long long now;
        asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)::"memory");
        atomicMax(&STAMPS[launch][which], now);
    }

    __device__ void wait() {
        Dependent::wait();
        stamp(1, blockIdx.x == 0);
    }
};

#define KERNEL(STAGE, PLACE)                                             \
    extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS_ON_SM)  \
        traced_##STAGE(const __grid_constant__ Step step) {              \
        Traced sync = {{}, 5 * step.layer + PLACE};                      \
        launch_dependents();                                             \
        sync.stamp(0, blockIdx.x == 0);                                  \
        Stages<Traced>{step, step.layer, int(blockIdx.x), sync}.STAGE(); \
        __syncthreads();                                                 \
        sync.stamp(2, true);                                             \
    }

KERNEL(embed, 0)
KERNEL(qkv, 1)
KERNEL(attend_64, 2)
KERNEL(out, 3)
KERNEL(gate_up, 4)
KERNEL(down, 5)
KERNEL(head, 1)
