// Clocks a chip. A line "INPUTS CLOCKS" holds its inputs for that long, and every change of its
// outputs is printed as "CLOCK OUTPUTS". Any other line is answered with a dot.

#include <cinttypes>
#include <cstdio>

#include "Vtop.h"
#include "verilated.h"

int main() {
    VerilatedContext context;
    Vtop top{&context};
    std::uint64_t clock = 0, shown = 1;
    char line[64];
    while (std::fgets(line, sizeof line, stdin)) {
        std::uint64_t inputs, clocks;
        if (std::sscanf(line, "%" SCNu64 " %" SCNu64, &inputs, &clocks) != 2) {
            std::puts(".");
            std::fflush(stdout);
            continue;
        }
        top.inputs = inputs;
        for (; clocks > 0; --clocks, ++clock) {
            top.clk = 0;
            top.eval();
            if (top.outputs != shown) {
                shown = top.outputs;
                std::printf("%" PRIu64 " %" PRIu64 "\n", clock, shown);
            }
            top.clk = 1;
            top.eval();
        }
    }
}
