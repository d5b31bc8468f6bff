// Clocks a boardstore on random boards with no model beside it.
// Prints the clocks per second, and a checksum that keeps the outputs from being optimised away.

#include "Vboardstore.h"
#include <chrono>
#include <cstdint>
#include <cstdio>

#ifndef SIZE
#define SIZE 8, 16, 30000000
#endif
constexpr struct { uint64_t bits, heaps, clocks; } size{SIZE};

int main() {
    constexpr uint64_t clocks = size.clocks;
    Vboardstore core;
    uint64_t noise = 1, checksum = 0;
    core.tok_reset = 0;
    const auto start = std::chrono::steady_clock::now();
    for (uint64_t clock = 0; clock < clocks; ++clock) {
        noise = noise * 6364136223846793005 + 1442695040888963407;
        core.tok_sep = clock % (size.heaps + 1) == size.heaps;
        core.tok_row = !core.tok_sep;
        core.tok_data = noise >> (64 - size.bits);
        core.clk = 0;
        core.eval();
        checksum += core.move_heap + core.move_size;
        core.clk = 1;
        core.eval();
    }
    const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
    std::printf("%f %llu\n", clocks / took.count(), static_cast<unsigned long long>(checksum));
}
