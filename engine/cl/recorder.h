#pragma once

#include "engine/cl/recording.h"
#include "engine/cl/tuning.h"

#include <initializer_list>
#include <optional>
#include <type_traits>

namespace ocellus {

struct Define {
    std::string_view name;
    std::string_view text;
};

/// SAMPLE, the OpenCL type of the picture's samples.
Define sampleDefine(SampleType type);

/// How a launch is laid out. `items` is rounded up to whole groups, so kernels check their bounds.
struct Grid {
    Extent items{1, 1, 1};
    Extent group{1, 1, 1};
    double work = 0; ///< Multiply-adds, for a kernel that could run long. It is then cut into slices of rows.
};

/// A kernel file, with the shapes and defines that it is compiled with.
struct Program {
    std::string_view file;
    TuningParameters parameters;
    std::string options;
    std::string text; ///< Generated source that follows the file's

    int parameter(std::string_view name) const;

    /// A work-item for each place, in groups of GROUP_X by GROUP_Y.
    Grid plane(int width, int height, int depth = 1) const;

    /// Groups of GROUP work-items.
    Grid groups(int across, int down = 1) const;

    /// At most GROUPS groups of GROUP work-items, which stride over up to `count` things, one to a work-item.
    Grid itemsOver(std::size_t count) const;

    /// The same, for things that take a whole group each.
    Grid groupsOver(std::size_t count) const;
};

/// Writes a Recording. It can neither read nor wait, so an operation cannot stall a queue.
///
/// For a picture that does not fit, the operation is recorded once for each tile. It must then make the same buffers,
/// lists and passes every time, and what is shared must not depend on the tile.
///
/// Every kernel is first launched once with zeros for all its arguments, to make the driver finish compiling it. It
/// must then do no harm.
class Recorder {
public:
    /// `input` is that of the tile's area. `demands` are the lengths that the lists reached in an earlier try.
    Recorder(const Tuning& tuning, PixelFormat input, const Tile& tile, std::vector<std::uint32_t> listLengths = {});

    const Tile& tile() const { return tile_; }
    DeviceImage input() const { return input_; }
    const Tuning& tuning() const { return tuning_; }

    /// `section` is one of a TuningTable, and must be a literal.
    Program program(std::string_view section, std::initializer_list<Define> defines = {}) const;

    /// Shared between tiles. Its content is undefined.
    template <typename Element>
    Buffer<Element> buffer(std::size_t count)
    {
        return {add({BufferPlan::Kind::Shared, count * sizeof(Element)})};
    }

    template <typename Element>
    Buffer<Element> tileBuffer(std::size_t count)
    {
        return {add({BufferPlan::Kind::PerTile, count * sizeof(Element)})};
    }

    /// Belongs to the tile.
    DeviceImage image(Shape shape, SampleType type = SampleType::Float32);

    /// Uploaded once, however many frames are played.
    template <typename Element>
    Buffer<Element> constants(std::span<const Element> values)
    {
        return {addConstants(std::as_bytes(values))};
    }

    /// The tile's area of a picture that is as large as the input, with its channels interleaved.
    DeviceImage constantImage(const Image& picture);

    /// Shared between tiles. All of a step's are filled together, before its first launch.
    Buffer<std::uint32_t> filledBuffer(std::size_t count, std::uint32_t value);

    /// An empty list with room for `guess` items, or for as many as an earlier try needed. It is shared between tiles.
    template <typename Item>
    AppendBuffer<Item> list(std::size_t guess)
    {
        const ListInfo info = addList(guess);
        return {buffer<Item>(info.capacity), info};
    }

    /// The same, but emptied for each tile of this pass. The guess must not depend on which tile it is.
    template <typename Item>
    AppendBuffer<Item> tileList(std::size_t guess)
    {
        const ListInfo info = addTileList(guess);
        return {tileBuffer<Item>(info.capacity), info};
    }

    /// A guess for a list that usually gets at most one item in so many pixels of the whole picture.
    std::size_t capacityForOneIn(std::size_t pixels) const;

    /// The lengths of all lists, for a kernel's `counts`.
    Buffer<std::uint32_t> counts() const { return {recording_.counters}; }

    /// An image or a buffer is passed as a pointer, and a list as a pointer and then a `List`.
    template <typename... Arguments>
    void launch(const Program& program, std::string_view kernel, const Grid& grid, const Arguments&... arguments)
    {
        addLaunch(program, kernel, grid, LaunchScope::EachTile, argumentsOf(arguments...));
    }

    /// A launch that adds the tile's core to shared buffers, or leads up to one that does.
    template <typename... Arguments>
    void launchReduction(const Program& program, std::string_view kernel, const Grid& grid,
                         const Arguments&... arguments)
    {
        addLaunch(program, kernel, grid, LaunchScope::Reduction, argumentsOf(arguments...));
    }

    /// A person's kernel. It is launched as it is given: in one slice, and with no trial on zeros first.
    void launchUserKernel(Launch launch);

    /// Holds these bytes until a kernel writes to it.
    BufferId initializedBuffer(const Image& bytes)
    {
        return add({BufferPlan::Kind::Constant, bytes.bytes().size(), bytes});
    }

    /// Each function records the same work, and either may be the one that is played.
    void specialise(const std::function<void()>& specialised, const std::function<void()>& generic);

    /// What follows may rely on every tile having been surveyed.
    void endPass() { ++recording_.passes; }

    /// What follows must change no count and nothing that is reported. It then runs while the host takes those in.
    void endDetections() { launchesBeforeReadbacks_ = recording_.launches.size(); }

    /// Has the list downloaded, and handed to `collect(items, findings)` on the host.
    template <typename Item, typename Collect>
    void readBack(const AppendBuffer<Item>& list, Collect collect)
    {
        recording_.readbacks.push_back(
            {list.items.id, list.info, sizeof(Item),
             [collect](std::span<const std::byte> bytes, Detections& detections) {
                 collect(std::span(reinterpret_cast<const Item*>(bytes.data()), bytes.size() / sizeof(Item)),
                         detections);
             }});
    }

    /// The same, for a `collect` that takes long. It runs on a worker, while other frames keep the device busy.
    template <typename Item, typename Collect>
    void readBackOnWorker(const AppendBuffer<Item>& list, Collect collect)
    {
        readBack(list, std::move(collect));
        recording_.readbacks.back().isSlow = true;
    }

    /// For a list whose items are findings as they stand.
    template <typename Detection>
    void readBack(const AppendBuffer<Detection>& list)
    {
        readBack(list, [](std::span<const Detection> items, Detections& detections) {
            (detections.*Schema<Detection>::list).emplace(items.begin(), items.end());
        });
    }

    Recording finish(DeviceImage output) &&;

private:
    struct Fill {
        Buffer<std::uint32_t> words;
        std::uint32_t count = 0;
        std::uint32_t value = 0;
    };
    template <typename... Arguments>
    static std::vector<Argument> argumentsOf(const Arguments&... arguments)
    {
        std::vector<Argument> all;
        (append(all, arguments), ...);
        return all;
    }

    static void append(std::vector<Argument>& all, const DeviceImage& image) { all.emplace_back(image.id); }
    static void append(std::vector<Argument>& all, FrameNumber frame) { all.emplace_back(frame); }
    static void append(std::vector<Argument>& all, const Scalar& scalar) { all.emplace_back(scalar); }

    template <typename Element>
    static void append(std::vector<Argument>& all, const Buffer<Element>& buffer)
    {
        all.emplace_back(buffer.id);
    }

    template <typename Item>
    static void append(std::vector<Argument>& all, const AppendBuffer<Item>& list)
    {
        append(all, list.items);
        append(all, list.info);
    }

    template <typename Value>
    static void append(std::vector<Argument>& all, const Value& value)
    {
        static_assert(sizeof(Value) % 4 == 0 && std::is_trivially_copyable_v<Value> && !std::is_same_v<Value, double> &&
                          !std::is_same_v<Value, std::size_t>,
                      "Kernels take 32-bit scalars, and vectors of them");
        all.emplace_back(Scalar::of(std::span(&value, 1)));
    }

    void putFillsFirst();
    BufferId add(BufferPlan plan);
    BufferId addConstants(std::span<const std::byte> bytes);
    ListInfo addList(std::size_t guess);
    ListInfo addTileList(std::size_t guess);
    void addLaunch(const Program& program, std::string_view kernel, const Grid& grid, LaunchScope scope,
                   std::vector<Argument> arguments);

    const Tuning& tuning_;
    Tile tile_;
    std::vector<std::uint32_t> listLengths_;
    DeviceImage input_;
    Recording recording_;
    std::vector<Fill> fills_;
    std::optional<std::size_t> launchesBeforeReadbacks_;
    KernelVariant variant_ = KernelVariant::Common;
};

} // namespace ocellus
