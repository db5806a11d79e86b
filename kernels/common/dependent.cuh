// A dependent launch starts while the launch ahead of it still runs. These do
// nothing unless the file's `least_arch` is 90 or more.
#pragma once

// ANCHOR: dependent
// The next launch may start, once every block of this one has said so.
__device__ inline void launch_dependents() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.launch_dependents;");
#endif
}

// Returns when the launch ahead has ended, and its writes can be seen.
__device__ inline void wait_for_earlier_launch() {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
}
// ANCHOR_END: dependent
