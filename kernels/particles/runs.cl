// Labels connected components by their runs rather than their pixels, which are some ten times as many. Each kernel's
// work-item takes one word of the mask, or one run. `flip` is 0 for the mask's runs, and ~0 for its background's.

#include "kernels/particles/run_list.cl"
#include "kernels/particles/union_find.cl"

static inline uint flippedWord(global const uint* bits, uint flip, Slab slab, uint word, int column)
{
    return (bits[word] ^ flip) & validBitsOf(slab, column);
}

KERNEL_1D void markRunStarts(global const uint* restrict bits, uint flip, Slab slab, global uint* restrict starts)
{
    FOR_EACH_ITEM (word, slab.words * slab.height * slab.depth) {
        const int column = word % slab.words;
        const uint own = flippedWord(bits, flip, slab, word, column);
        starts[word] = own & ~rotate(bitselect(own, column > 0 ? bits[word - 1] ^ flip : 0, 1U << 31), 1U);
    }
}

// Also starts a run wherever the value changes. `starts` must be zero. A work-item takes one pixel.
KERNEL_2D void markValueChanges(global const uint* restrict values, global const uint* restrict bits, Slab slab,
                                global uint* starts)
{
    int3 pixel;
    if (!findOwnPixel(slab, slab.core, 1, &pixel) || !bitAt(bits, slab, pixel))
        return;
    global const uint* value = values + indexOf(slab, pixel);
    if (pixel.x == 0 || value[-1] != *value)
        atomic_or(starts + wordOf(slab, pixel), 1U << (pixel.x & 31));
}

// Makes each run a set of its own, with a total of zero.
KERNEL_1D void listRuns(global const uint* restrict bits, uint flip, global const uint* restrict starts,
                        global const uint* restrict offsets, Slab slab, global const uint* counts, global Span* runs,
                        List runList, global uint* restrict parents, global uint* restrict totals)
{
    FOR_EACH_ITEM (word, lengthIfItFits(counts, runList) > 0 ? slab.words * slab.height * slab.depth : 0) {
        const uint row = word / slab.words;
        const int column = word - row * slab.words;
        const uint own = flippedWord(bits, flip, slab, word, column);
        if (own == 0)
            continue;
        const uint first = row * slab.width + column * 32;
        const uint begun = starts[word];
        uint run = offsets[word];
        for (uint rest = begun; rest != 0; rest &= rest - 1, ++run) {
            runs[run].start = first + lowestBitOf(rest);
            parents[run] = run;
            totals[run] = 0;
        }
        const uint next = column + 1 < slab.words ? (bits[word + 1] ^ flip) & ~starts[word + 1] : 0;
        run = offsets[word] - (own & ~begun & 1);
        for (uint rest = own & ~rotate(bitselect(own & ~begun, next, 1U), 31U); rest != 0; rest &= rest - 1)
            runs[run++].end = first + lowestBitOf(rest) + 1;
    }
}

// Of two runs that touch, one starts beside the other. So each run need only look around its first pixel. The mask is
// connected across corners, and its background is not.
KERNEL_1D void connectRuns(global const uint* restrict bits, uint flip, global const uint* restrict starts,
                           global const uint* restrict offsets, Slab slab, global const uint* counts,
                           global const Span* restrict runs, List runList, global uint* parents)
{
    const int reach = slab.depth > 1;
    FOR_EACH_ITEM (run, lengthIfItFits(counts, runList)) {
        const int3 first = pixelAt(slab, runs[run].start);
        for (int z = max(first.z - reach, 0); z <= min(first.z + reach, slab.depth - 1); ++z) {
#pragma unroll
            for (int down = -1; down <= 1; ++down) {
                int3 other = (int3)(first.x, first.y + down, z);
                if ((z == first.z ? down == 0 : flip && down != 0) || (uint)other.y >= slab.height)
                    continue;
                bool touches = bitAt(bits, slab, other) != (flip != 0);
                if (!touches && !flip && other.x-- > 0)
                    touches = bitAt(bits, slab, other);
                if (touches)
                    unite(parents, run, runAt(starts, offsets, slab, other));
            }
        }
    }
}

// The numbers are those of ComponentTotal on the host.
enum { Nothing, Area, BorderContact };

KERNEL_1D void findRoots(Slab slab, global const uint* counts, global const Span* restrict runs, List runList,
                         global uint* parents, int total, global uint* restrict roots, global uint* totals)
{
    FOR_EACH_ITEM (run, lengthIfItFits(counts, runList)) {
        const uint root = roots[run] = findRoot(parents, run);
        const uint length = runs[run].end - runs[run].start;
        if (total == Area) {
            atomic_add(totals + root, length);
        } else if (total == BorderContact) {
            const int3 first = pixelAt(slab, runs[run].start);
            if (first.x == 0 || first.x + length == slab.width || first.y == 0 || first.y + 1 == slab.height ||
                (slab.depth > 1 && (first.z == 0 || first.z + 1 == slab.depth)))
                atomic_or(totals + root, 1);
        }
    }
}

// Sets the pixels of the background's runs that have no path to the border.
KERNEL_1D void fillEnclosedRuns(Slab slab, global const uint* counts, global const Span* restrict runs, List runList,
                                global const uint* restrict roots, global const uint* restrict isOpen,
                                global uint* bits)
{
    FOR_EACH_ITEM (run, lengthIfItFits(counts, runList)) {
        if (isOpen[roots[run]])
            continue;
        int3 pixel = pixelAt(slab, runs[run].start);
        for (const int right = pixel.x + runs[run].end - runs[run].start; pixel.x < right; pixel.x = (pixel.x | 31) + 1)
            atomic_or(bits + wordOf(slab, pixel), ~0U >> max(32 - (right - pixel.x), 0) << (pixel.x & 31));
    }
}

// Flags the first run of each component that is large enough.
KERNEL_1D void flagComponents(global const uint* counts, List runList, global const uint* restrict roots,
                              global const uint* restrict areas, uint minArea, global uint* restrict flags)
{
    FOR_EACH_ITEM (run, lengthIfItFits(counts, runList))
        flags[run] = roots[run] == run && areas[run] >= minArea;
}

// `numbers` is the prefix sum of `flags`. Labels count from 1, and a run that is dropped gets 0.
KERNEL_1D void labelRuns(global const uint* counts, List runList, global const uint* restrict roots,
                         global const uint* restrict flags, global const uint* restrict numbers,
                         global uint* restrict labels)
{
    FOR_EACH_ITEM (run, lengthIfItFits(counts, runList))
        labels[run] = flags[roots[run]] ? numbers[roots[run]] + 1 : 0;
}

// Takes the labels from an image that has them already. They must be consecutive.
KERNEL_1D void readLabels(global const uint* restrict image, Slab slab, global uint* counts,
                          global const Span* restrict runs, List runList, List objectList, global uint* restrict labels)
{
    FOR_EACH_ITEM (run, lengthIfItFits(counts, runList)) {
        const int3 first = pixelAt(slab, runs[run].start);
        if (isIn(slab.core, first))
            atomic_max(counts + objectList.x, labels[run] = image[indexOf(slab, first)]);
    }
}

// Writes each run's label to all of its lanes at once. `next` points at the label of the first run that starts here.
static inline void paintWord(uint own, uint begun, global const uint* next, global uint* target)
{
    const uint16 laneBits = (uint16)1 << (uint16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    uint16 low = 0;
    uint16 high = 0;
    next -= own & ~begun & 1;
    for (uint rest = begun | (own & 1); own != 0 && rest != 0; rest &= rest - 1) {
        const uint fromHere = own & -(rest & -rest);
        const uint label = *next++;
        low = (laneBits & fromHere) != 0 ? (uint16)label : low;
        high = (laneBits & fromHere >> 16) != 0 ? (uint16)label : high;
    }
    vstore16(low, 0, target);
    vstore16(high, 1, target);
}

// A work-item writes RUN pixels, which lie in one word.
KERNEL_2D void paintLabels(global const uint* restrict bits, global const uint* restrict starts,
                           global const uint* restrict offsets, Slab slab, global const uint* counts, List runList,
                           global const uint* restrict labels, global uint* restrict image)
{
    int3 pixel;
    if (!findOwnPixel(slab, slab.area, RUN, &pixel))
        return;
    const int word = wordOf(slab, pixel);
    const uint own = lengthIfItFits(counts, runList) > 0 ? bits[word] : 0;
    global uint* target = image + indexOf(slab, pixel);
    const int count = min(RUN, slab.width - pixel.x);
    const uint inRun = own & (~0U >> (32 - RUN) << (pixel.x & 31));
    if (RUN == 32 && count == RUN) {
        paintWord(inRun, starts[word], labels + offsets[word], target);
        return;
    }
    for (int i = 0; i < count; ++i)
        target[i] = 0;
    for (uint rest = inRun; rest != 0; rest &= rest - 1) {
        const int bit = lowestBitOf(rest);
        target[bit - (pixel.x & 31)] = labels[offsets[word] + popcount(starts[word] << (31 - bit)) - 1];
    }
}

// A mask without the pixels that touch a higher label, so that no two objects touch.
KERNEL_2D void separateLabels(global const uint* restrict image, Slab slab, global uchar* restrict mask)
{
    int3 pixel;
    if (!findOwnPixel(slab, slab.area, 1, &pixel))
        return;
    global const uint* label = image + indexOf(slab, pixel);
    const Around to = around(slab, pixel);
    uint highest = 1;
#pragma unroll
    for (int i = 0; i < 9; ++i)
        highest = max(highest, label[(i / 3 == 0   ? to.up
                                      : i / 3 == 2 ? to.down
                                                   : 0) +
                                     (i % 3 == 0   ? to.left
                                      : i % 3 == 2 ? to.right
                                                   : 0)]);
    mask[indexOf(slab, pixel)] = *label == highest ? UCHAR_MAX : 0;
}
