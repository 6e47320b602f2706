/* host ACTS: takes 70 DPUs through every call of the C++ interface, and prints what it finds. */
#include "acts.h"

#include <dpu>
#include <iostream>

using namespace dpu;
using words = std::vector<uint64_t>;

static const char *const heap = DPU_MRAM_HEAP_POINTER_NAME;

template <typename T> static void show(const char *label, const std::vector<T> &values)
{
    std::cout << label << ':';
    for (const T value : values)
        std::cout << ' ' << value;
    std::cout << '\n';
}

/* Each of the eight writes fills its own word of the heap, and each of the four reads gets some. */
template <typename Place> static void copy_every_way(DpuSet &set, Place place)
{
    std::vector<words> own(70), back(70, words(8));
    for (uint64_t i = 0; i < own.size(); i++)
        own[i] = words(4, 100 + i);
    set.copy(place, 32, own);
    set.copy(place, 40, words{5, 5, 5}, 8);
    set.copy(place, 56, words{7});
    set.copy(place, own);
    set.copy(place, words{2, 2, 2});
    set.copy<uint64_t>(place, own, 16);
    set.copy(place, words{1, 9}, 8);
    set.copy(place, 48, std::vector<words>(70, words{6, 9}), 8);
    set.copy(back, place);
    show("all", back[69]);
    back.assign(70, words(2));
    set.copy(back, 8, place);
    show("sized", back[1]);
    set.copy(back, place, 32);
    show("offset", back[2]);
    set.copy(back, 8, place, 56);
    show("both", back[3]);
}

static words first_words(DpuSet &rank)
{
    std::vector<words> back(rank.dpus().size(), words(3));
    rank.copy(back, heap);
    return back[0];
}

/* Each DPU has the blocks `pair[1]` and `pair[0]`, in that order. */
static bool reverse(sg_block_info *block, uint32_t, uint32_t index, void *pair)
{
    if (index < 2)
        *block = {reinterpret_cast<uint8_t *>(*static_cast<uint64_t **>(pair) + 1 - index), 8};
    return index < 2;
}

template <typename Place> static void scatter_every_way(DpuSet &rank, Place place)
{
    words pair{11, 22};
    uint64_t *data = pair.data();
    get_block_t plain = {reverse, &data, sizeof data};
    const auto lambda = [&data](sg_block_info *block, uint32_t dpu, uint32_t index) {
        return reverse(block, dpu, index, &data);
    };
    rank.copyScatterGather(place, lambda, 24, false);
    show("padded", first_words(rank));
    rank.copyScatterGather(place, 8, plain, 16);
    show("scattered", first_words(rank));
    rank.copyScatterGather(plain, 16, place);
    show("gathered", pair);
    rank.copyScatterGather(lambda, 8, place, 16U, false);
    show("cut", pair);
}

static void queue_work(DpuSet &set)
{
    DpuSetAsync later = set.async();
    const std::vector<order> orders{{ACT_DOUBLE, 1, 0, 0}};
    const words input(8, 21);
    std::vector<words> output(70, words(1));
    std::vector<size_t> sizes(3);
    later.copy("order", orders);
    later.copy(heap, input);
    later.exec();
    later.call([&](DpuSet &rank, unsigned index) { sizes[index] = rank.dpus().size(); });
    later.call([&](DpuSet &whole, unsigned) { sizes[2] = whole.ranks().size(); }, true, true);
    later.copy(output, heap, 64);
    later.sync();
    show("doubled", output[69]);
    show("called", sizes);
}

/* A callback on one DPU gets that alone, and the members that it sees outlast it. */
static void keep_members(DpuSet &set)
{
    std::vector<DpuSet *> kept;
    DpuSetAsync later = set.dpus()[1]->async();
    later.call([&](DpuSet &one, unsigned) { kept = one.dpus(); });
    later.sync();
    show("kept", std::vector<size_t>{kept.size(), kept[0]->dpus().size()});
}

static void fail(const std::function<void()> &call)
{
    try {
        call();
    } catch (const DpuError &error) {
        std::cout << error.what() << '\n';
    }
}

static void fail_every_way(DpuSet &set, DpuProgram &program)
{
    std::vector<words> uneven(70, words(1));
    uneven[5].push_back(0);
    fail([&] { program.get("nothing"); });
    fail([&] { set.copy("results", words(5)); });
    fail([&] { set.copy(uneven, heap); });
    fail([&] { set.copy(heap, std::vector<words>(69, words(1))); });
    fail([] { DpuSet::allocate(1).load("nothing"); });
    fail([] { DpuSet::allocateRanks(1000); });
    set.dpus()[0]->copy("order", std::vector<order>{{ACT_HALT, 0, 0, 0}});
    fail([&] { set.dpus()[0]->exec(); });
}

static void use(DpuSet &set, const std::string &path)
{
    DpuProgram program = set.load(path);
    DpuSet &last = *set.dpus().back();
    show("sizes", std::vector<size_t>{set.dpus().size(), set.ranks().size(), last.dpus().size(),
                                      last.ranks()[0]->dpus().size()});
    copy_every_way(set, heap);
    scatter_every_way(*set.ranks()[1], std::string(heap));
    set.copy(heap, words(8));
    copy_every_way(set, program.get(heap));
    scatter_every_way(*set.ranks()[1], program.get(heap));
    queue_work(set);
    keep_members(set);
    last.copy("order", std::vector<order>{{ACT_PRINT, 0, 0, 0}});
    last.exec();
    last.log(std::cout);
    fail_every_way(set, program);
}

int main(int, char **argv)
{
    try {
        {
            auto set = DpuSet::allocate(70, "sgXferEnable=true");
            use(set, argv[1]);
        }
        std::cout << "ranks: " << DpuSet::allocateRanks().ranks().size() << '\n';
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
    return 0;
}
