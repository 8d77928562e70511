// One translation unit of the benchmark's binary, which holds it hundreds of times. The standard
// library's templates give it the debug information of a real one.
#include <map>
#include <regex>

namespace
{
template <int N> struct Solver {
    [[gnu::noinline]] static bool call_site(const std::string &text)
    {
        std::map<std::string, int> seen{{text, N}};
        return [&] { return std::regex_match(text, std::regex(seen.begin()->first)); }();
    }
};
} // namespace

bool solve(const std::string &text)
{
    return Solver<1>::call_site(text) && Solver<2>::call_site(text) && Solver<3>::call_site(text) &&
           Solver<4>::call_site(text);
}
