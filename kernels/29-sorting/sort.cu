// The library's sort from sm_90 on, where each pass is a dependent launch.
#pragma measured least_arch 90
#include "histograms.cuh"
#include "onesweep.cuh"

extern "C" __global__ void __launch_bounds__(THREADS, 2)
    histograms(const __grid_constant__ Histograms p) {
    count_all_digits(p);
}

extern "C" __global__ void __launch_bounds__(THREADS, 2)
    onesweep_keys_small(const __grid_constant__ Sweep p) {
    onesweep<Key, SMALL>(p);
}

extern "C" __global__ void __launch_bounds__(THREADS, 2)
    onesweep_keys_medium(const __grid_constant__ Sweep p) {
    onesweep<Key, MEDIUM>(p);
}

extern "C" __global__ void __launch_bounds__(THREADS, 2)
    onesweep_keys_large(const __grid_constant__ Sweep p) {
    onesweep<Key, LARGE>(p);
}

extern "C" __global__ void __launch_bounds__(THREADS, 2)
    onesweep_pairs_small(const __grid_constant__ Sweep p) {
    onesweep<Pair, SMALL>(p);
}

extern "C" __global__ void __launch_bounds__(THREADS, 2)
    onesweep_pairs_large(const __grid_constant__ Sweep p) {
    onesweep<Pair, LARGE_PAIRS>(p);
}
