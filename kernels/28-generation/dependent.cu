// The kernels of `step.cu`, each of which may start while the one before runs.
#pragma measured least_arch 90
#include "dependent.cuh"
#include "stages.cuh"

// ANCHOR: kernel
#define KERNEL(STAGE)                                                       \
    extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS_ON_SM)     \
        dependent_##STAGE(const __grid_constant__ Step step) {              \
        launch_dependents();                                                \
        Dependent sync;                                                     \
        Stages<Dependent>{step, step.layer, int(blockIdx.x), sync}.STAGE(); \
    }
// ANCHOR_END: kernel

KERNEL(embed)
KERNEL(qkv)
KERNEL(attend_64)
KERNEL(attend_128)
KERNEL(out)
KERNEL(gate_up)
KERNEL(down)
KERNEL(head)
