// Three of the products, with a log of where and when each block ran.
#include "spmv.cuh"

// Here those kernels are functions, so that what is logged is the same code.
#pragma push_macro("__global__")
#undef __global__
#define __global__ __device__ inline
#include "rows.cu"
#pragma pop_macro("__global__")

struct Stay {
    unsigned long long sm, start, end;
};

__device__ unsigned long long nanoseconds() {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)::"memory");
    return now;
}

template <typename Work>
__device__ void log_block(Stay* log, Work work) {
    unsigned sm;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    unsigned long long start = nanoseconds();
    work();
    __syncthreads(); // The block has not ended until its last warp has.
    if (threadIdx.x == 0) log[blockIdx.x] = {sm, start, nanoseconds()};
}

extern "C" __global__ void logged_thread(const Spmv p, Stay* log) {
    log_block(log, [&] { spmv_thread(p.a, p.x, p.y); });
}

extern "C" __global__ void logged_warp(const Spmv p, Stay* log) {
    log_block(log, [&] { spmv_warp(p.a, p.x, p.y); });
}

extern "C" __global__ void __launch_bounds__(THREADS)
    logged_tiles(const __grid_constant__ Spmv p, Stay* log) {
    log_block(log, [&] { multiply_tile(p, blockIdx.x); });
}
