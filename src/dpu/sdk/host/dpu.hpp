/*
 * The UPMEM SDK's interface for C++11 and later, on Lapwing's CPU back end. A call that fails says
 * why on standard error, and throws dpu::DpuError.
 */
#ifndef LW_DPU_HPP
#define LW_DPU_HPP

#include "dpu.h"
#include "dpu_management.h"

/* Programs count on getting <climits> and <cstdarg> from here too. */
#include <atomic>
#include <climits>
#include <cstdarg>
#include <deque>
#include <exception>
#include <functional>
#include <memory>
#include <ostream>
#include <string>
#include <type_traits>
#include <vector>

namespace dpu
{

const unsigned ALLOCATE_ALL = DPU_ALLOCATE_ALL;

class DpuError : public std::exception
{
  public:
    explicit DpuError(dpu_error_t status) : name_(dpu_error_to_string(status), free)
    {
    }

    /* The status, such as "DPU_ERR_ALLOCATION". */
    const char *what() const noexcept override
    {
        return name_ ? name_.get() : "an error";
    }

  private:
    std::shared_ptr<char> name_;
};

inline void lw_need_(dpu_error_t status)
{
    if (status != DPU_OK)
        throw DpuError(status);
}

class DpuSymbol
{
  public:
    DpuSymbol(unsigned address, unsigned size_bytes) : symbol_{address, size_bytes}
    {
    }

  private:
    friend struct lw_place_;
    dpu_symbol_t symbol_;
};

class DpuProgram
{
  public:
    DpuSymbol get(const std::string &name)
    {
        dpu_symbol_t symbol;
        lw_need_(dpu_get_symbol(program_, name.c_str(), &symbol));
        return DpuSymbol(symbol.address, symbol.size);
    }

  private:
    friend class DpuSet;
    dpu_program_t *program_ = nullptr;
};

/* Wherever a transfer takes one of these, give it a DpuSymbol or a symbol's name. */
struct lw_place_ {
    template <typename Text, typename = typename std::enable_if<
                                 std::is_convertible<const Text &, std::string>::value>::type>
    lw_place_(const Text &text) : is_named(true), name(text), symbol()
    {
    }
    lw_place_(const DpuSymbol &known) : is_named(false), symbol(known.symbol_)
    {
    }

    bool is_named;
    std::string name;
    dpu_symbol_t symbol;
};

/* What a set can do at once, or through async(). Offsets and sizes are in bytes. */
class DpuSetOps
{
  public:
    /* One vector to all the DPUs. */
    template <typename T>
    void copy(const lw_place_ &to, unsigned offset, const std::vector<T> &from, unsigned size)
    {
        broadcast(to, offset, from.data(), size);
    }
    template <typename T>
    void copy(const lw_place_ &to, unsigned offset, const std::vector<T> &from)
    {
        broadcast(to, offset, from.data(), from.size() * sizeof(T));
    }
    template <typename T> void copy(const lw_place_ &to, const std::vector<T> &from, unsigned size)
    {
        broadcast(to, 0, from.data(), size);
    }
    template <typename T> void copy(const lw_place_ &to, const std::vector<T> &from)
    {
        broadcast(to, 0, from.data(), from.size() * sizeof(T));
    }

    /* A vector to each. */
    template <typename T>
    void copy(const lw_place_ &to, unsigned offset, const std::vector<std::vector<T>> &from,
              unsigned size)
    {
        push(DPU_XFER_TO_DPU, to, offset, from, size);
    }
    template <typename T>
    void copy(const lw_place_ &to, unsigned offset, const std::vector<std::vector<T>> &from)
    {
        push(DPU_XFER_TO_DPU, to, offset, from, size_for_each(from));
    }
    template <typename T>
    void copy(const lw_place_ &to, const std::vector<std::vector<T>> &from, unsigned size)
    {
        push(DPU_XFER_TO_DPU, to, 0, from, size);
    }
    template <typename T> void copy(const lw_place_ &to, const std::vector<std::vector<T>> &from)
    {
        push(DPU_XFER_TO_DPU, to, 0, from, size_for_each(from));
    }

    /* From the DPUs, into a vector for each. None is resized. */
    template <typename T>
    void copy(std::vector<std::vector<T>> &to, unsigned size, const lw_place_ &from,
              unsigned offset = 0)
    {
        push(DPU_XFER_FROM_DPU, from, offset, to, size);
    }
    template <typename T>
    void copy(std::vector<std::vector<T>> &to, const lw_place_ &from, unsigned offset = 0)
    {
        push(DPU_XFER_FROM_DPU, from, offset, to, size_for_each(to));
    }

    /* The blocks are a get_block_t, or like its function without the last argument. */
    template <typename Blocks>
    void copyScatterGather(const lw_place_ &to, unsigned offset, Blocks from, unsigned size,
                           bool checks_length = true)
    {
        scatter(DPU_XFER_TO_DPU, to, offset, from, size, checks_length);
    }
    template <typename Blocks>
    void copyScatterGather(const lw_place_ &to, Blocks from, unsigned size,
                           bool checks_length = true)
    {
        scatter(DPU_XFER_TO_DPU, to, 0, from, size, checks_length);
    }
    template <typename Blocks>
    void copyScatterGather(Blocks to, unsigned size, const lw_place_ &from, unsigned offset,
                           bool checks_length = true)
    {
        scatter(DPU_XFER_FROM_DPU, from, offset, to, size, checks_length);
    }
    template <typename Blocks>
    void copyScatterGather(Blocks to, unsigned size, const lw_place_ &from,
                           bool checks_length = true)
    {
        scatter(DPU_XFER_FROM_DPU, from, 0, to, size, checks_length);
    }

    void exec()
    {
        lw_need_(dpu_launch(set_, is_async_ ? DPU_ASYNCHRONOUS : DPU_SYNCHRONOUS));
    }

  private:
    friend class DpuSet;
    friend class DpuSetAsync;
    dpu_set_t set_;
    bool is_async_;

    DpuSetOps(dpu_set_t set, bool is_async) : set_(set), is_async_(is_async)
    {
    }

    dpu_xfer_flags_t flags() const
    {
        return is_async_ ? DPU_XFER_ASYNC : DPU_XFER_DEFAULT;
    }

    [[noreturn]] static void refuse(const std::string &cause)
    {
        const DpuError error(DPU_ERR_INVALID_MEMORY_TRANSFER);
        fprintf(stderr, "lapwing dpu: copy: %s [%s]\n", cause.c_str(), error.what());
        throw DpuError(error);
    }

    template <typename T> static size_t size_for_each(const std::vector<std::vector<T>> &buffers)
    {
        for (const std::vector<T> &buffer : buffers)
            if (buffer.size() != buffers[0].size())
                refuse("one vector has " + std::to_string(buffers[0].size()) +
                       " elements and another " + std::to_string(buffer.size()) +
                       "; make them equal, or give the size");
        return buffers.empty() ? 0 : buffers[0].size() * sizeof(T);
    }

    void broadcast(const lw_place_ &to, unsigned offset, const void *data, size_t size)
    {
        lw_need_(to.is_named
                     ? dpu_broadcast_to(set_, to.name.c_str(), offset, data, size, flags())
                     : dpu_broadcast_to_symbol(set_, to.symbol, offset, data, size, flags()));
    }

    template <typename T>
    void push(dpu_xfer_t direction, const lw_place_ &place, unsigned offset,
              const std::vector<std::vector<T>> &buffers, size_t size)
    {
        uint32_t count, index;
        lw_need_(dpu_get_nr_dpus(set_, &count));
        if (buffers.size() < count)
            refuse(std::to_string(count) + " DPUs need a vector each, and there are " +
                   std::to_string(buffers.size()));
        dpu_set_t member;
        DPU_FOREACH(set_, member, index)
            lw_need_(dpu_prepare_xfer(member, const_cast<T *>(buffers[index].data())));
        lw_need_(place.is_named
                     ? dpu_push_xfer(set_, direction, place.name.c_str(), offset, size, flags())
                     : dpu_push_xfer_symbol(set_, direction, place.symbol, offset, size, flags()));
    }

    void scatter(dpu_xfer_t direction, const lw_place_ &place, unsigned offset, get_block_t &blocks,
                 size_t size, bool checks_length)
    {
        const auto how = static_cast<dpu_sg_xfer_flags_t>(
            (is_async_ ? DPU_SG_XFER_ASYNC : DPU_SG_XFER_DEFAULT) |
            (checks_length ? DPU_SG_XFER_DEFAULT : DPU_SG_XFER_DISABLE_LENGTH_CHECK));
        lw_need_(place.is_named ? dpu_push_sg_xfer(set_, direction, place.name.c_str(), offset,
                                                   size, &blocks, how)
                                : dpu_push_sg_xfer_symbol(set_, direction, place.symbol, offset,
                                                          size, &blocks, how));
    }

    /* The back end has its blocks before it returns, so a pointer to the function is enough. */
    template <typename Function>
    void scatter(dpu_xfer_t direction, const lw_place_ &place, unsigned offset, Function &function,
                 size_t size, bool checks_length)
    {
        Function *pointer = &function;
        get_block_t blocks = {ask<Function>, &pointer, sizeof(void *)};
        scatter(direction, place, offset, blocks, size, checks_length);
    }

    template <typename Function>
    static bool ask(sg_block_info *block, uint32_t dpu_index, uint32_t block_index,
                    void *pointer) noexcept
    {
        return (**static_cast<Function **>(pointer))(block, dpu_index, block_index);
    }
};

class DpuSet;
class DpuSetAsync;

/* Gets a rank and its index. An exception that leaves it ends the program. */
using CallbackFn = std::function<void(DpuSet &, unsigned)>;

/* The DPUs are freed with the last copy of the set that was allocated, and its members with them.
 */
class DpuSet : public DpuSetOps
{
  public:
    static DpuSet allocate(unsigned count = ALLOCATE_ALL, const std::string &profile = "")
    {
        return allocate_with(dpu_alloc, count, profile);
    }

    static DpuSet allocateRanks(unsigned count = ALLOCATE_ALL, const std::string &profile = "")
    {
        return allocate_with(dpu_alloc_ranks, count, profile);
    }

    std::vector<DpuSet *> &dpus()
    {
        return dpus_;
    }
    std::vector<DpuSet *> &ranks()
    {
        return ranks_;
    }
    DpuSetAsync async();

    DpuProgram load(const std::string &path)
    {
        DpuProgram program;
        lw_need_(dpu_load(set_, path.c_str(), &program.program_));
        return program;
    }

    /* Writes what the DPUs printed in their last launch. */
    void log(std::ostream &stream)
    {
        char *text = nullptr;
        size_t size_bytes = 0;
        FILE *file = open_memstream(&text, &size_bytes);
        lw_need_(file ? DPU_OK : DPU_ERR_SYSTEM);
        const dpu_error_t status = dpu_log_read(set_, file);
        fclose(file);
        const std::unique_ptr<char, void (*)(void *)> owner(text, free);
        stream.write(text, static_cast<std::streamsize>(size_bytes));
        lw_need_(status);
    }

  private:
    friend class DpuSetAsync;
    std::vector<DpuSet *> dpus_, ranks_;
    std::shared_ptr<std::deque<DpuSet>> members_;
    std::shared_ptr<void> allocation_; /* last, so that callbacks end before the members go */

    explicit DpuSet(dpu_set_t set) : DpuSetOps(set, false)
    {
    }

    static DpuSet allocate_with(dpu_error_t (*function)(uint32_t, const char *, dpu_set_t *),
                                unsigned count, const std::string &profile)
    {
        dpu_set_t set;
        lw_need_(function(count, profile.c_str(), &set));
        DpuSet whole(set);
        whole.allocation_ = std::shared_ptr<void>(nullptr, [set](void *) { dpu_free(set); });
        whole.find_members();
        return whole;
    }

    DpuSet *add_member(dpu_set_t set)
    {
        members_->push_back(DpuSet(set));
        return &members_->back();
    }

    void find_members()
    {
        members_ = std::make_shared<std::deque<DpuSet>>();
        dpu_set_t rank_set, dpu_set;
        DPU_RANK_FOREACH(set_, rank_set) {
            DpuSet *rank = add_member(rank_set);
            rank->ranks_ = {rank};
            ranks_.push_back(rank);
            DPU_FOREACH(rank_set, dpu_set) {
                DpuSet *member = add_member(dpu_set);
                member->dpus_ = {member};
                member->ranks_ = {rank};
                rank->dpus_.push_back(member);
                dpus_.push_back(member);
            }
        }
    }
};

/* Use it while its set lasts. */
class DpuSetAsync : public DpuSetOps
{
  public:
    /* As dpu_callback. With `is_single` the function is called once, with the whole set. */
    void call(const CallbackFn &function, bool is_blocking = true, bool is_single = false)
    {
        const auto how = static_cast<dpu_callback_flags_t>(
            DPU_CALLBACK_ASYNC | (is_blocking ? DPU_CALLBACK_DEFAULT : DPU_CALLBACK_NONBLOCKING) |
            (is_single ? DPU_CALLBACK_SINGLE_CALL : DPU_CALLBACK_DEFAULT));
        const size_t count = is_single ? 1 : whole_->ranks_.size();
        lw_need_(
            dpu_callback(set_, call_back, new calls{function, whole_, count > 1, {count}}, how));
    }

    void sync()
    {
        lw_need_(dpu_sync(set_));
    }

  private:
    friend class DpuSet;
    std::shared_ptr<DpuSet> whole_; /* a copy that does not keep the DPUs allocated */

    /* The last call deletes it. */
    struct calls {
        CallbackFn function;
        std::shared_ptr<DpuSet> whole;
        bool is_by_rank;
        std::atomic<size_t> left;
    };

    explicit DpuSetAsync(const DpuSet &set)
        : DpuSetOps(set.set_, true), whole_(std::make_shared<DpuSet>(set))
    {
        whole_->allocation_.reset();
    }

    static dpu_error_t call_back(dpu_set_t, uint32_t index, void *context) noexcept
    {
        calls *given = static_cast<calls *>(context);
        given->function(given->is_by_rank ? *given->whole->ranks_[index] : *given->whole, index);
        if (--given->left == 0)
            delete given;
        return DPU_OK;
    }
};

inline DpuSetAsync DpuSet::async()
{
    return DpuSetAsync(*this);
}

} /* namespace dpu */

#endif
