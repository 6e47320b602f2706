/*
 * Lapwing for C++11 and later. The C interface comes with it, and the two mix freely.
 *
 *     lapwing::param("n_elements", numbers.size());
 *     for (auto pass : lapwing::repeat("SORT", 1, 10)) {
 *         lapwing::scope phase(LW_NAME("fill"));
 *         fill(numbers);
 *         phase.next(LW_NAME("sort"));
 *         std::sort(numbers.begin(), numbers.end());
 *         lapwing::keep(numbers);
 *     }
 *
 * Only counter sets throw. With -DLAPWING_DISABLE all but them is compiled out.
 */
#ifndef LAPWING_HPP
#define LAPWING_HPP

#include "lapwing.h"
#include "lapwing/counters.h"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <memory>
#include <string>
#include <system_error>
#include <type_traits>
#include <utility>
#include <vector>

/* A literal that is looked up once, as in the C macros. Any other name is looked up at each use. */
#define LW_NAME(text)                                                                              \
    (::lapwing::literal{[]() -> uint32_t * {                                                       \
                            static uint32_t lw_site_;                                              \
                            return &lw_site_;                                                      \
                        }(),                                                                       \
                        "" text})

/* Objects that are built with and without measuring may meet in one program. */
#ifdef LAPWING_DISABLE
#define LW_CPP_VARIANT_ disabled
#else
#define LW_CPP_VARIANT_ enabled
#endif

/* An object without a name ends at its semicolon, and would time nothing. */
#if defined(__NVCC__) && __cplusplus < 202002L
#define LW_NEEDS_NAME_
#elif defined(__clang__) && __clang_major__ >= 10
#define LW_NEEDS_NAME_                                                                             \
    _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wc++17-extensions\"")    \
        [[nodiscard]] _Pragma("clang diagnostic pop")
#elif __cplusplus >= 202002L || (!defined(__EDG__) && __GNUC__ >= 10)
#define LW_NEEDS_NAME_ [[nodiscard]]
#else
#define LW_NEEDS_NAME_
#endif

namespace lapwing
{
inline namespace LW_CPP_VARIANT_
{

/* What LW_NAME gives. */
struct literal {
    uint32_t *site;
    const char *text;
};

/* An argument that is text: a C string, std::string, std::string_view or the like. */
class text
{
  public:
    text(const char *string) noexcept : string_(string)
    {
    }
    text(const std::string &string) noexcept : string_(string.c_str())
    {
    }
    text(literal name) noexcept : string_(name.text)
    {
    }
    template <class View, class = typename std::enable_if<
                              std::is_convertible<decltype(std::declval<const View &>().data() +
                                                           std::declval<const View &>().size()),
                                                  const char *>::value>::type>
    text(const View &viewed) noexcept : string_(room_)
    {
        /* A view need not end in NUL. Without memory for a long one, it is cut. */
        size_t size = viewed.size();
        if (size >= sizeof room_ && (long_ = static_cast<char *>(std::malloc(size + 1))) != nullptr)
            string_ = long_;
        else if (size >= sizeof room_)
            size = sizeof room_ - 1;
        char *copy = long_ ? long_ : room_;
        if (size > 0)
            std::memcpy(copy, viewed.data(), size);
        copy[size] = '\0';
    }
    text(const text &) = delete;
    text &operator=(const text &) = delete;
    ~text()
    {
        if (long_)
            std::free(long_);
    }

    const char *c_str() const noexcept
    {
        return string_;
    }

  private:
    const char *string_;
    char *long_ = nullptr;
    char room_[128];
};

/* A phase that ends with the object, or whose last sibling does. It ends under an exception too. */
class scope
{
  public:
#ifndef LAPWING_DISABLE
    LW_NEEDS_NAME_ explicit scope(literal name) noexcept
        : place_(lw_scope_begin_(name.site, name.text))
    {
    }
    LW_NEEDS_NAME_ explicit scope(const text &name) noexcept : scope(name.c_str(), 0)
    {
    }
    /* Ends this phase, which must be the innermost, and begins its sibling on one clock read. */
    void next(literal name) noexcept
    {
        if (is_open_)
            lw_next_site_(name.site, name.text);
    }
    void next(const text &name) noexcept
    {
        if (is_open_)
            lw_next(name.c_str());
    }
    /* Ends it before the block does. After this, the object does nothing. */
    void end() noexcept
    {
        if (!is_open_)
            return;
        is_open_ = false;
        const uint64_t place = place_; /* so that the object can stay in registers */
        lw_scope_end_(&place);
    }
#else
    /* clang-format off */
    LW_NEEDS_NAME_ explicit scope(const text &) noexcept {}
    void next(const text &) noexcept {}
    void end() noexcept {}
    /* clang-format on */
#endif
    scope(const scope &) = delete;
    scope &operator=(const scope &) = delete;
    ~scope()
    {
        end();
    }

#ifndef LAPWING_DISABLE
  private:
    scope(const char *name, uint32_t site) noexcept : place_(lw_scope_begin_(&site, name))
    {
    }

    uint64_t place_;
    bool is_open_ = true;
#endif
};

/* What a loop over `repeat` yields. It need not be used. */
struct __attribute__((unused)) pass {
    uint64_t index; /* from 0, warm-up included */
};

/*
 * LW_REPEAT as a range, for one loop. A pass that is left by an exception, break or return is
 * listed as unfinished, and left out of the figures.
 */
class repeat
{
  public:
    class iterator
    {
      public:
        pass operator*() const noexcept
        {
            return pass{index_};
        }
        iterator &operator++() noexcept
        {
            index_++;
            owner_ = owner_->advance();
            return *this;
        }
        bool operator==(const iterator &other) const noexcept
        {
            return owner_ == other.owner_;
        }
        bool operator!=(const iterator &other) const noexcept
        {
            return owner_ != other.owner_;
        }

      private:
        friend class repeat;
        explicit iterator(repeat *owner) noexcept : owner_(owner)
        {
        }

        repeat *owner_; /* null at the end */
        uint64_t index_ = 0;
    };

    template <class Warmup, class Passes>
    repeat(const text &benchmark, Warmup warmup, Passes passes) noexcept
        : loop_(
              start(benchmark.c_str(), static_cast<int64_t>(warmup), static_cast<int64_t>(passes)))
    {
    }
    repeat(const repeat &) = delete;
    repeat &operator=(const repeat &) = delete;

    iterator begin() noexcept
    {
        return iterator(advance());
    }
    iterator end() noexcept
    {
        return iterator(nullptr);
    }

#ifndef LAPWING_DISABLE
    ~repeat()
    {
        lw_loop_end_(&loop_);
    }

  private:
    static lw_loop_ start(const char *benchmark, int64_t warmup, int64_t passes) noexcept
    {
        return lw_loop_begin_(benchmark, warmup, passes);
    }
    repeat *advance() noexcept
    {
        return lw_loop_next_(&loop_) ? this : nullptr;
    }

    lw_loop_ loop_;
#else
  private:
    static uint64_t start(const char *benchmark, int64_t warmup, int64_t passes) noexcept
    {
        return lw_pass_count_(benchmark, warmup, passes);
    }
    repeat *advance() noexcept
    {
        return loop_ > 0 && loop_-- > 0 ? this : nullptr;
    }

    uint64_t loop_; /* the passes that are left */
#endif
};

/* One repetition, for a loop of your own. If an exception ends it, it is listed as unfinished. */
class repetition
{
  public:
    repetition(const repetition &) = delete;
    repetition &operator=(const repetition &) = delete;
#ifndef LAPWING_DISABLE
    LW_NEEDS_NAME_ explicit repetition(const text &benchmark, bool is_warmup = false) noexcept
        : exceptions_(exceptions_in_flight())
    {
        lw_rep_begin(benchmark.c_str(), is_warmup);
    }
    ~repetition()
    {
        if (exceptions_in_flight() > exceptions_)
            lw_rep_abandon();
        else
            lw_rep_end();
    }

  private:
    static int exceptions_in_flight() noexcept
    {
#ifdef __cpp_lib_uncaught_exceptions
        return std::uncaught_exceptions();
#else
        return std::uncaught_exception() ? 1 : 0;
#endif
    }

    int exceptions_;
#else
                    /* clang-format off */
    LW_NEEDS_NAME_ explicit repetition(const text &, bool = false) noexcept {}
    ~repetition() {} /* NOLINT: one that is trivial would be an unused variable */
                    /* clang-format on */
#endif
};

/* A parameter's type follows the value's: integers, bool and enumerations; reals; text. */
inline void param(const text &name, const text &value) noexcept
{
    lw_param_text(name.c_str(), value.c_str());
}

template <class Real>
typename std::enable_if<std::is_floating_point<Real>::value>::type param(const text &name,
                                                                         Real value) noexcept
{
    lw_param_real(name.c_str(), static_cast<double>(value));
}

template <class Integer>
typename std::enable_if<std::is_integral<Integer>::value || std::is_enum<Integer>::value>::type
param(const text &name, Integer value) noexcept
{
    const int64_t number = static_cast<int64_t>(value);
    /* What does not fit, such as SIZE_MAX, must not turn into another number. */
    if (static_cast<Integer>(number) == value && (number < 0) == (value < Integer()))
        lw_param_int(name.c_str(), number);
    else
        lw_param_real(name.c_str(), static_cast<double>(value));
}

inline void unset_param(const text &name) noexcept
{
    lw_param_unset(name.c_str());
}

template <class Number> void value(const text &name, Number result) noexcept
{
    lw_value(name.c_str(), static_cast<double>(result));
}

template <class Count>
typename std::enable_if<!std::is_floating_point<Count>::value, uint64_t>::type
count_of_(Count count) noexcept
{
    return count > Count() ? static_cast<uint64_t>(count) : 0;
}

template <class Real>
typename std::enable_if<std::is_floating_point<Real>::value, uint64_t>::type
count_of_(Real count) noexcept
{
    if (!(count > 0))
        return 0;
    if (count >= static_cast<Real>(UINT64_MAX))
        return UINT64_MAX;
    const uint64_t whole = static_cast<uint64_t>(count);
    return whole + (2 * (count - static_cast<Real>(whole)) >= 1);
}

#ifdef __SIZEOF_INT128__
inline uint64_t count_of_(__uint128_t count) noexcept
{
    return count < UINT64_MAX ? static_cast<uint64_t>(count) : UINT64_MAX;
}

inline uint64_t count_of_(__int128_t count) noexcept
{
    return count > 0 ? count_of_(static_cast<__uint128_t>(count)) : 0;
}
#endif

/* A negative count adds nothing, a real is rounded, and one beyond 64 bits is flagged saturated. */
template <class Count> void bytes(Count count) noexcept
{
    lw_bytes(count_of_(count));
}

template <class Count> void items(Count count) noexcept
{
    lw_items(count_of_(count));
}

inline void check(bool passed) noexcept
{
    lw_check(passed);
}

/* Keeps the optimiser from removing the work that makes a value, or fills what it points to. */
template <class Type>
__attribute__((always_inline)) inline typename std::enable_if<std::is_scalar<Type>::value>::type
keep(const Type &result) noexcept
{
    LW_KEEP(result);
}

template <class Type>
__attribute__((always_inline)) inline typename std::enable_if<!std::is_scalar<Type>::value>::type
keep(const Type &result) noexcept
{
    __asm__ volatile("" : : "r"(std::addressof(result)) : "memory");
}

/*
 * Also makes the optimiser forget what it knows of a variable, so that work on it stays in a loop.
 */
template <class Type> __attribute__((always_inline)) inline void hide(Type &input) noexcept
{
    static_assert(!std::is_const<Type>::value, "the optimiser may rely on a constant");
    __asm__ volatile("" : : "r"(std::addressof(input)) : "memory");
}

/*
 * A counter set of lapwing/counters.h. Misuse throws std::system_error. A counter that cannot be
 * read does not: its count says why it is missing. Without exceptions, ask error() instead.
 */
class counters
{
  public:
    explicit counters(const text &names, uint64_t flags = 0) : set_(create(flags))
    {
        add(names);
    }

    void add(const text &names)
    {
        require(lw_counters_add(get(), names.c_str()));
    }
    void start()
    {
        require(lw_counters_start(get()));
    }
    void reset()
    {
        require(lw_counters_reset(get()));
    }
    std::vector<lw_count> read()
    {
        return fill(lw_counters_read);
    }
    std::vector<lw_count> stop()
    {
        return fill(lw_counters_stop);
    }
    /* Adds the counts to `totals`, which may start empty, and resets. */
    void accumulate(std::vector<lw_count> &totals)
    {
        totals.resize(size());
        const int status = lw_counters_accumulate(get(), totals.data(), totals.size());
        /* The totals may hold an earlier reason, so only fresh counts can tell. */
        std::vector<lw_count> fresh(status == -ENODATA || status == -ESRCH ? size() : 0);
        if (!fresh.empty() && lw_counters_read(get(), fresh.data(), fresh.size()) == 0)
            status_ = status;
        else
            require_counts(status, fresh);
    }

    size_t size() const noexcept
    {
        return lw_counters_size(get());
    }
    /* `index` must be less than size(). */
    const lw_counter_info &info(size_t index) const noexcept
    {
        return *lw_counters_info(get(), index);
    }
    /* What went wrong in the last call, or null. */
    const char *error() const noexcept
    {
        return status_ != 0 ? lw_counters_error(get()) : nullptr;
    }
    lw_counters *get() const noexcept
    {
        return set_.get();
    }

  private:
    struct destroy {
        void operator()(lw_counters *set) const noexcept
        {
            lw_counters_destroy(set);
        }
    };

    static lw_counters *create(uint64_t flags) noexcept
    {
        const lw_counters_options options = {sizeof options, flags};
        return lw_counters_create(&options);
    }
    void require(int status)
    {
        status_ = status;
#ifdef __cpp_exceptions
        if (status != 0)
            throw std::system_error(-status, std::generic_category(), error());
#endif
    }
    /* False for a call out of turn. A source may give the same errors, but then leaves a reason. */
    bool require_counts(int status, const std::vector<lw_count> &counts)
    {
        status_ = status;
        bool is_refused = status == -ENODATA || status == -ESRCH || !set_;
        for (const lw_count &count : counts)
            is_refused = is_refused && !count.missing;
        if (is_refused)
            require(status);
        return !is_refused;
    }
    std::vector<lw_count> fill(int (*call)(lw_counters *, lw_count *, size_t))
    {
        std::vector<lw_count> counts(size());
        if (!require_counts(call(get(), counts.data(), counts.size()), counts))
            counts.clear();
        return counts;
    }

    std::unique_ptr<lw_counters, destroy> set_;
    int status_ = 0;
};

} // namespace LW_CPP_VARIANT_
} // namespace lapwing

#endif
