// Boost.Math's two tails in long double, for noncentral_accuracy.py.
// Each line of input has a law's name, x and its parameters. A failure is printed as nan.

#include <boost/math/distributions/non_central_beta.hpp>
#include <boost/math/distributions/non_central_chi_squared.hpp>
#include <boost/math/distributions/non_central_f.hpp>
#include <boost/math/distributions/non_central_t.hpp>
#include <cstdio>
#include <string>

using namespace boost::math;
using Long = long double;

template <class Law>
void print_tails(const Law& law, Long x) {
    const Long lower = cdf(law, x), upper = cdf(complement(law, x));
    std::printf("%.21Lg %.21Lg\n", lower, upper);
}

int main() {
    char name[16];
    double x, a, b, c;  // A law of two parameters ignores the third.
    while (std::scanf("%15s %lf %lf %lf %lf", name, &x, &a, &b, &c) == 5) {
        const std::string law = name;
        try {
            if (law == "ncbeta") print_tails(non_central_beta_distribution<Long>(a, b, c), x);
            if (law == "ncf") print_tails(non_central_f_distribution<Long>(a, b, c), x);
            if (law == "ncx2") print_tails(non_central_chi_squared_distribution<Long>(a, b), x);
            if (law == "nct") print_tails(non_central_t_distribution<Long>(a, b), x);
        } catch (const std::exception&) {
            std::puts("nan nan");
        }
    }
}
