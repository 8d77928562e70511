// solver_test SIZE [STATUS]
#include <cstdlib>

namespace solver
{
void solve(int size);
}

int main(int argc, char **argv)
{
    solver::solve(std::atoi(argv[1]));
    return argc > 2 ? std::atoi(argv[2]) : 0;
}
