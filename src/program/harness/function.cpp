// Calls a C++ `solution`. All but the last lines come first, out of reach of the solution's macros.
#include <cstdio>
#include <iostream>
#include <string>
#include <type_traits>
#include <vector>

namespace gridfuzz {

constexpr int ROWS = 3, ANSWER = 4;

std::vector<std::string> read_rows() {
    std::FILE *file = fdopen(ROWS, "r");
    std::vector<std::string> rows(1);
    for (int cell; (cell = getc_unlocked(file)) != EOF;) {
        if (cell == '\n') {
            rows.emplace_back();
        } else {
            rows.back() += static_cast<char>(cell);
        }
    }
    return rows;
}

template <class Value> void write_tokens(std::FILE *file, const Value &value) {
    if constexpr (std::is_same_v<Value, bool>) {
        std::fputs(value ? "true" : "false", file);
    } else if constexpr (std::is_same_v<Value, char>) {
        std::fputc(value, file);
    } else if constexpr (std::is_integral_v<Value>) {
        std::fputs(std::to_string(value).c_str(), file);
    } else if constexpr (std::is_floating_point_v<Value>) {
        std::fprintf(file, "%.15g", static_cast<double>(value));
    } else if constexpr (std::is_convertible_v<Value, std::string>) {
        std::fputs(std::string(value).c_str(), file);
    } else {
        const char *separator = "";
        for (const typename Value::value_type &item : value) {
            std::fputs(separator, file);
            write_tokens(file, item);
            separator = " ";
        }
    }
}

template <class Function> int run(Function solve) {
    // A failed stream formats nothing, so debugging prints cost no time.
    std::cout.setstate(std::ios::failbit);
    std::cerr.setstate(std::ios::failbit);
    auto rows = read_rows();
    const auto answer = solve(rows);
    std::FILE *file = fdopen(ANSWER, "w");
    write_tokens(file, answer);
    std::fputc('\n', file);
    return std::fclose(file) == 0 ? 0 : 1;
}

}  // namespace gridfuzz

#define main gridfuzz_leftover_main
#include GRIDFUZZ_SOLUTION
#undef main

signed main() {
    return gridfuzz::run([](auto &gridfuzz_rows) { return solution(gridfuzz_rows); });
}
