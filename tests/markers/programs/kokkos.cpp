// A Kokkos program that knows nothing of Lapwing.
#if __has_include(<Kokkos_Core.hpp>)
#include <Kokkos_Core.hpp>
#include <Kokkos_Profiling_ProfileSection.hpp>

static double solve(int size)
{
    Kokkos::View<double *> x("x", size), y("y", size);
    Kokkos::Profiling::ProfilingSection first("first"), second("second");
    double sum = 0;
    Kokkos::Profiling::pushRegion("solve");
    for (int step = 0; step < 3; step++) {
        Kokkos::parallel_for("fill", size, [=](int i) { x(i) = 2; });
        Kokkos::deep_copy(y, x);
        Kokkos::parallel_reduce(
            "sum", size, [=](int i, double &part) { part += y(i); }, sum);
    }
    Kokkos::Profiling::popRegion();
    Kokkos::deep_copy(Kokkos::create_mirror_view(x), x);
    first.start();
    Kokkos::parallel_scan("scan", size, [=](int i, double &part, bool) { part += x(i); });
    second.start();
    first.stop();
    second.stop();
    return sum;
}

int main(int argc, char **argv)
{
    Kokkos::ScopeGuard guard(argc, argv);
    if (getenv("COPY_A_COLUMN")) {
        Kokkos::View<double **, Kokkos::LayoutRight> matrix("matrix", 10, 10);
        Kokkos::deep_copy(Kokkos::View<double *>("column", 10),
                          Kokkos::subview(matrix, Kokkos::ALL, 3));
    }
    Kokkos::Profiling::popRegion(); // one too many
    return solve(1000) != 2000;
}
#endif
