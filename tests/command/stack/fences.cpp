// fences LABEL...: fences the default instance with each label, from one call site. A label that
// begins with "again" is fenced from a second site in the same function too.
#include <Kokkos_Core.hpp>

namespace app
{
namespace
{
template <class T> struct Solver {
    void step(const std::string &label) const
    {
        Kokkos::DefaultExecutionSpace().fence(label); // the site
        if (label.rfind("again", 0) == 0)
            Kokkos::DefaultExecutionSpace().fence(label); // the second site
    }
};
} // namespace
} // namespace app

int main(int argc, char **argv)
{
    Kokkos::ScopeGuard kokkos;
    auto run = [](const char *label) { app::Solver<int>().step(label); }; // the lambda
    for (int i = 1; i < argc; i++)
        run(argv[i]); // the loop
}
