// Pulses the harness's three phases until it runs out of tokens.

#include "Vtop.h"
#include "verilated.h"

int main(int argc, char** argv) {
    VerilatedContext context;
    context.commandArgs(argc, argv);
    Vtop top{&context};
    top.feed = top.sample = top.clk = 0;
    top.eval();
    while (!context.gotFinish()) {
        for (CData* phase : {&top.feed, &top.sample, &top.clk}) {
            top.feed = top.sample = top.clk = 0;
            *phase = 1;
            top.eval();
            if (context.gotFinish()) break;
        }
    }
    top.final();
}
