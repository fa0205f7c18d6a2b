/* Runs the fuzzer's checks on the files that are named, without libFuzzer. */
#include "fuzz_accumulator.c"

int main(int argc, char **argv) {
    static uint8_t bytes[2 * N4M_STATS_ACCUMULATOR_MAX_BYTES];
    for (int i = 1; i < argc; i++) {
        FILE *file = fopen(argv[i], "rb");
        CHECK(file);
        LLVMFuzzerTestOneInput(bytes, fread(bytes, 1, sizeof bytes, file));
        fclose(file);
    }
    return 0;
}
