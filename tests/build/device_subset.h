// With REFUSED defined, each line with a comment must be refused with those words. All else must build and run.
#include <math.h>

#include <algorithm>
#include <array>
#include <limits>
#include <map>
#include <new>
#include <string>
#include <vector>

const double kPi = 3.14159265358979;
constexpr double kThirds[] = {1.0 / 3, 2.0 / 3};
constexpr int64_t Twice(int64_t value) { return 2 * value; }
inline float OnHost(float value) { return value + 1; }
template <typename T>
T AlsoOnHost(T value)
{
    return value;
}

struct Pair {
    double wide = 1;
    float narrow = 2;
    __aicore__ inline float Narrow() const;
    float Unqualified() const { return narrow; }
};
__aicore__ inline float Pair::Narrow() const { return narrow; }

struct Shape {
    __aicore__ virtual float Area() { return 1; }
};

__aicore__ inline float Third(double value)
{
#ifdef REFUSED
    return value / 3;  // double at run time
#endif
    return 0;
}

__aicore__ inline int64_t Factorial(int64_t n)
{
#ifdef REFUSED
    return n < 2 ? 1 : n * Factorial(n - 1);  // recursion, here through Factorial
#endif
    return n;
}

template <int kDepth>
__aicore__ inline int64_t Unrolled(int64_t n)
{
    if constexpr (kDepth > 0) {
        return Unrolled<kDepth - 1>(n) + 1;
    }
    return n;
}

// No launch reaches these.
std::vector<double> hostTable(3);
void LaunchFromHost(float* x) { *x = OnHost(hostTable.at(1) * *x) + *new int; }

// Returns 0 for a positive x.
__aicore__ inline float Work(float x, int64_t n, Shape* shape)
{
    Pair pair;
    Pair copy = pair;
    copy.wide = pair.wide;
    double half = 0.5;
    alignas(Pair) char room[sizeof(Pair)];
    const auto [first, second] = AscendC::Std::make_tuple(x, n);
    const auto scaled = [&](float by) { return by * x; };
    float sum = static_cast<float>(2 * kPi) + kThirds[1] + static_cast<float>(half * 3) + Third(1.0);
    sum += x * 0.1 + (x > 1e-9 ? 1.0 : -1.0) + sqrt(x) + sqrt(2.0) + abs(n) + min(x, 1.0F);
    sum += Twice(n) + Unrolled<2>(n) + Factorial(n) + scaled(2) + copy.Narrow() + first + second;
    sum += (new (room) Pair)->narrow + (x < std::numeric_limits<float>::infinity());
    {
        std::array<float, 2> two = {x, sum};
        sum = std::max(std::min(two[1], two[1] + 1), std::make_pair(sum, n).first);
    }
    // clang-format off
#ifdef REFUSED
    { std::vector<float> many(n); sum += many[0]; }  // std::vector
    { float two[] = {x, sum}; std::sort(two, two + 2); sum += two[0]; }  // std::sort
    { std::map<int, float> table; sum += table[1]; }  // std::map
    { std::string text = "a"; sum += text.size(); }  // std::basic_string
    sum += std::exp(x);  // std::exp
    sum += logf(x);  // logf, which is a function of the host's C library
    sum += *new float(x);  // `new`
    sum += *static_cast<float*>(calloc(n, 4));  // calloc: the device has no heap
    if (n == 77) { throw 1; }  // `throw`
    try { AscendC::PipeBarrier<PIPE_ALL>(); } catch (...) { sum = 0; }  // `catch`
    sum += shape->Area();  // a virtual function
    sum += OnHost(x);  // OnHost, which is a host function
    sum += AlsoOnHost(n);  // AlsoOnHost<long int>, which is a host function
    sum += pair.Unqualified();  // Pair::Unqualified, which is a host function
    sum += static_cast<float>(static_cast<double>(x) / n);  // double at run time
    sum += pair.wide;  // double at run time
    sum += kThirds[n % 2];  // double at run time
    for (int i = 0; i < n; ++i) { half *= 1.5; }  // double at run time
    if (pair.wide > 0) { sum = 1; }  // double at run time
#endif
    // clang-format on
    return sum > 0 ? 0 : 1;
}
