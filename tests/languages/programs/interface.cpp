// Uses all of lapwing.hpp, on a clock of whole seconds that only it moves.
#include <cstdio>
#include <cstdlib>
#include <lapwing.hpp>
#include <limits>
#if __cplusplus >= 201703L
#include <string_view>
using view = std::string_view;
#else
class view
{
  public:
    view(const char *start, size_t length) : data_(start), size_(length)
    {
    }
    const char *data() const
    {
        return data_;
    }
    size_t size() const
    {
        return size_;
    }

  private:
    const char *data_;
    size_t size_;
};
#endif

namespace
{

uint64_t seconds = 1;

enum class layout : uint8_t {
    tiled = 3
};

struct failure {
};

void name_phases()
{
    const std::string long_name(300, 'x');
    lapwing::scope outer(LW_NAME("literal"));
    {
        lapwing::scope phase("plain");
        seconds += 1;
        phase.next(std::string("str") + "ing");
        seconds += 2;
        lapwing::bytes(size_t(64));
        lapwing::items(-5);
        lapwing::items(5);
        phase.next(view("view and more", 4));
        seconds += 4;
        phase.next(view(long_name.data(), 200));
        phase.end();
        seconds += 8;
        phase.next(LW_NAME("never"));
        phase.end();
    }
    LW_SCOPE("macro");
}

void set_parameters()
{
    lapwing::param("short", short(-2));
    lapwing::param("size", size_t(1) << 40);
    lapwing::param("huge", std::numeric_limits<uint64_t>::max());
    lapwing::param("flag", true);
    lapwing::param("layout", layout::tiled);
    lapwing::param("float", 0.5F);
    lapwing::param("text", "12");
    lapwing::param(std::string("view"), view("abc", 2));
    lapwing::param("gone", 1);
    lapwing::unset_param("gone");
    lapwing::repetition once("PARAMETERS");
    lapwing::value("result", 42);
    lapwing::check(true);
}

template <class Work> void survive(Work work)
{
    try {
        work();
    } catch (const failure &) {
        seconds += 1000;
    }
}

void work_or_throw(bool throws)
{
    lapwing::scope phase(LW_NAME("work"));
    seconds += throws ? 100 : 1;
    if (throws)
        throw failure();
}

struct measures_when_destroyed {
    ~measures_when_destroyed()
    {
        lapwing::repetition once("CLEAN-UP");
    }
};

void throw_through_everything()
{
    survive([] {
        for (auto pass : lapwing::repeat("RANGE", 1U, size_t(5)))
            work_or_throw(pass.index == 3);
    });
    survive([] {
        int index = 0;
        LW_REPEAT("MACRO", 1, 5)
            work_or_throw(index++ == 3);
    });
    for (int index = 0; index < 4; index++)
        survive([=] {
            lapwing::repetition once(std::string("OWN"), index == 0);
            work_or_throw(index == 2);
        });
    survive([] {
        measures_when_destroyed object;
        work_or_throw(true);
    });
}

int count_passes()
{
    int passes = 0;
    // NOLINTNEXTLINE(clang-analyzer-deadcode.DeadStores)
    for (auto pass : lapwing::repeat("COUNT", 2, 3)) {
        const std::vector<int> kept(1, passes++);
        lapwing::keep(kept);
        lapwing::keep(passes * 0.5);
        lapwing::hide(passes);
    }
    return passes;
}

#ifndef LAPWING_DISABLE
void count_writes()
{
    lapwing::counters made("io:wchar");
    lapwing::counters set = std::move(made);
    std::vector<lw_count> totals;
    FILE *file = std::fopen("/dev/null", "w");
    set.start();
    for (int i = 0; i < 2; i++) {
        std::fputs("12345", file);
        std::fflush(file);
        set.accumulate(totals);
    }
    const double rest = set.read()[0].value + set.stop()[0].value;
    std::printf("%s %g %g\n", set.info(0).name, totals[0].value, rest);
    try {
        set.add("io:wcahr");
    } catch (const std::system_error &error) {
        std::printf("%d %s\n", error.code() == std::errc::no_such_file_or_directory, error.what());
    }
    std::fclose(file);
}

/* Its error is the one that a set gives before a start. */
void read_a_failing_source()
{
    lw_counter_info info{};
    info.size = sizeof info;
    info.name = "n";
    lw_counter_source source{};
    source.size = sizeof source;
    source.name = "idle";
    source.counters = &info;
    source.counter_count = 1;
    bool fails = false;
    source.context = &fails;
    source.read = [](void *is_failing, uint64_t *) {
        return *static_cast<bool *>(is_failing) ? -ENODATA : 0;
    };
    lw_counters_register(&source);
    lapwing::counters set("user:idle");
    set.start();
    fails = true;
    std::vector<lw_count> totals;
    set.accumulate(totals);
    set.accumulate(totals);
    std::puts(set.stop().at(0).missing);
    try {
        lapwing::counters("user:idle").accumulate(totals);
        std::abort();
    } catch (const std::system_error &error) {
        if (error.code().value() != ENODATA)
            throw;
    }
}
#endif

} // namespace

int main() // NOLINT(bugprone-exception-escape)
{
    lw_set_clock([](void *) { return seconds; }, nullptr, 1);
    name_phases();
    throw_through_everything();
    std::printf("%d passes\n", count_passes());
#ifndef LAPWING_DISABLE
    count_writes();
    read_a_failing_source();
#endif
    set_parameters();
}
