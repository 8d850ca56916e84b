#pragma once

#include "engine/opencl/recording.h"
#include "engine/opencl/tuning.h"

#include <initializer_list>
#include <optional>
#include <type_traits>

namespace ocellus::opencl {

/// A preprocessor definition: `-D name=text`.
struct Define {
    std::string_view name;
    std::string_view text;
};

/// Defines SAMPLE as the OpenCL C name of the sample type.
Define sampleDefine(SampleType type);

/// The global and local size of a launch. `items` is rounded up to whole work-groups, so kernels must check bounds.
struct Grid {
    Extent items{1, 1, 1};
    Extent group{1, 1, 1};
    double work = 0; ///< Multiply-adds, if the kernel may run long. The launch is then split into slices of rows.
};

/// A kernel file, with the tuning parameters and defines to compile it with.
struct Program {
    std::string_view file;
    TuningParameters parameters;
    std::string options;
    std::string text; ///< Generated source, appended to the file's

    int parameter(std::string_view name) const;

    /// One work-item per grid point, in work-groups of GROUP_X by GROUP_Y.
    Grid plane(int width, int height, int depth = 1) const;

    /// Likewise, with one work-item per strip of ROWS grid points. See kernels/common/strips.cl.
    Grid strips(Size size, int depth = 1) const;

    /// `across` by `down` work-groups of GROUP work-items each.
    Grid groups(int across, int down = 1) const;

    /// For a grid-stride loop over up to `count` elements, one per work-item: at most GROUPS work-groups of size GROUP.
    Grid itemsOver(std::size_t count) const;

    /// Like itemsOver(), with one work-group per element.
    Grid groupsOver(std::size_t count) const;
};

/// Builds a Recording, like a command buffer. It cannot read results or wait, so an operation cannot stall a queue.
///
/// If an image does not fit the device, the operation is recorded once per tile. It must then create the same buffers,
/// lists and passes each time, and its shared buffers must not depend on the tile.
///
/// Every kernel gets a warm-up launch with all arguments zero, so that the driver finishes compiling it. That launch
/// must be harmless.
class Recorder {
public:
    /// `input` is the format of the tile's area. `listLengths` are the lengths that the lists reached in an earlier
    /// attempt.
    Recorder(const Tuning& tuning, PixelFormat input, const Tile& tile, std::vector<std::uint32_t> listLengths = {});

    const Tile& tile() const { return tile_; }
    DeviceImage input() const { return input_; }
    const Tuning& tuning() const { return tuning_; }

    /// `section` names a section of the TuningTable, and must be a string literal.
    Program program(std::string_view section, std::initializer_list<Define> defines = {}) const;

    /// An uninitialised buffer, shared between tiles.
    template <typename Element>
    Buffer<Element> buffer(std::size_t count)
    {
        return {add({BufferPlan::Kind::Shared, count * sizeof(Element)})};
    }

    /// An uninitialised buffer, allocated per tile.
    template <typename Element>
    Buffer<Element> tileBuffer(std::size_t count)
    {
        return {add({BufferPlan::Kind::PerTile, count * sizeof(Element)})};
    }

    /// An uninitialised image, allocated per tile.
    DeviceImage image(Shape shape, SampleType type = SampleType::Float32);

    /// A buffer that is uploaded once and reused for every frame.
    template <typename Element>
    Buffer<Element> constants(std::span<const Element> values)
    {
        return {addConstants(std::as_bytes(values))};
    }

    /// The tile's area of a constant image, which has the input's size and interleaved channels.
    DeviceImage constantImage(const Image& content);

    /// The tile's area of the earlier step's output that this step also reads, with interleaved channels. Throws if its
    /// size differs from the input's.
    DeviceImage furtherInput();

    /// By default it has the input's format.
    void setFurtherInputFormat(PixelFormat format) { furtherFormat_ = format; }

    bool hasFurtherInput() const { return furtherFormat_.has_value(); }

    /// A buffer filled with `value`, shared between tiles. All of a step's fills run together, before its first launch.
    Buffer<std::uint32_t> filledBuffer(std::size_t count, std::uint32_t value);

    /// An empty list, shared between tiles. Its capacity is `estimate`, or more if an earlier attempt overflowed.
    template <typename Item>
    AppendBuffer<Item> list(std::size_t estimate)
    {
        const ListInfo info = addList(estimate);
        return {buffer<Item>(info.capacity), info};
    }

    /// Like list(), with all items set to zero.
    template <typename Item>
    AppendBuffer<Item> zeroedList(std::size_t estimate)
    {
        const ListInfo info = addList(estimate);
        return {{filledBuffer(info.capacity * sizeof(Item) / sizeof(std::uint32_t), 0).id}, info};
    }

    /// Like list(), but cleared for each tile of this pass. `estimate` must be the same for every tile.
    template <typename Item>
    AppendBuffer<Item> tileList(std::size_t estimate)
    {
        const ListInfo info = addTileList(estimate);
        return {tileBuffer<Item>(info.capacity), info};
    }

    /// A capacity estimate for a list that usually gets at most one item per `pixels` pixels of the full image.
    std::size_t capacityForOneIn(std::size_t pixels) const;

    /// The length counters of all lists, for a kernel's `counts` argument.
    Buffer<std::uint32_t> counts() const { return {recording_.counters}; }

    /// Records a launch. An image or buffer is passed as a pointer; a list as a pointer followed by a `List`.
    template <typename... Arguments>
    void launch(const Program& program, std::string_view kernel, const Grid& grid, const Arguments&... arguments)
    {
        addLaunch(program, kernel, grid, LaunchScope::EachTile, argumentsOf(arguments...));
    }

    /// Records a launch that accumulates the tile's core into shared buffers, or prepares data for one that does.
    template <typename... Arguments>
    void launchReduction(const Program& program, std::string_view kernel, const Grid& grid,
                         const Arguments&... arguments)
    {
        addLaunch(program, kernel, grid, LaunchScope::Reduction, argumentsOf(arguments...));
    }

    /// Records a user kernel's launch unchanged: it is not split into slices and gets no warm-up launch.
    void launchUserKernel(Launch launch);

    /// A buffer initialised with `bytes`. What a kernel writes to it persists.
    BufferId initializedBuffer(const Image& bytes)
    {
        return add({BufferPlan::Kind::Constant, bytes.bytes().size(), bytes});
    }

    /// Records two variants of the same work. Either one may be executed; see KernelVariant.
    void specialise(const std::function<void()>& specialised, const std::function<void()>& generic);

    /// Records work on a small image that all tiles share. Whatever `work` would allocate per tile is shared instead.
    void onSharedImage(const std::function<void()>& work);

    /// Starts a new pass. Later launches may assume that the reductions so far have covered every tile.
    void endPass() { ++recording_.passes; }

    /// Later launches must not change any counter or read-back list. They run while the host processes the readbacks.
    void endDetections() { launchesBeforeReadbacks_ = recording_.launches.size(); }

    /// Has the list downloaded, for a collector to read.
    template <typename Item>
    Download<Item> download(const AppendBuffer<Item>& list)
    {
        recording_.readbacks.push_back({list.items.id, list.info, sizeof(Item)});
        return {recording_.readbacks.size() - 1};
    }

    /// Likewise, for a shared buffer with `count` elements.
    template <typename Element>
    Download<Element> download(const Buffer<Element>& buffer, std::size_t count)
    {
        recording_.readbacks.push_back({buffer.id, std::nullopt, count * sizeof(Element)});
        return {recording_.readbacks.size() - 1};
    }

    /// Has `collect` called on a worker thread, while other frames keep the device busy.
    void collectOnWorker(std::function<void(const Downloads&, Detections&)> collect)
    {
        recording_.collectors.push_back({.collect = std::move(collect), .isSlow = true});
    }

    /// Downloads the list and calls `collect(items, detections)` on the executor's thread, so it must be quick.
    template <typename Item, typename Collect>
    void readBack(const AppendBuffer<Item>& list, Collect collect)
    {
        addCollector(download(list), std::move(collect));
    }

    /// Likewise, for a shared buffer with `count` elements.
    template <typename Element, typename Collect>
    void readBack(const Buffer<Element>& buffer, std::size_t count, Collect collect)
    {
        addCollector(download(buffer, count), std::move(collect));
    }

    /// Reports the value that the host chose for a setting that was left automatic.
    void reportAutomatic(std::string_view setting, double value, std::string_view option = {})
    {
        recording_.automatic.push_back({setting, value, 0, option});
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

    template <typename Item, typename Collect>
    void addCollector(Download<Item> items, Collect collect)
    {
        recording_.collectors.push_back(
            {[items, collect = std::move(collect)](const Downloads& downloads, Detections& detections) {
                collect(downloads[items], detections);
            }});
    }

    void putFillsFirst();
    BufferId add(BufferPlan plan);
    BufferId addConstants(std::span<const std::byte> bytes);
    ListInfo addList(std::size_t estimate);
    ListInfo addTileList(std::size_t estimate);
    void addLaunch(const Program& program, std::string_view kernel, const Grid& grid, LaunchScope scope,
                   std::vector<Argument> arguments);

    const Tuning& tuning_;
    Tile tile_;
    std::vector<std::uint32_t> listLengths_;
    DeviceImage input_;
    std::optional<PixelFormat> furtherFormat_;
    Recording recording_;
    std::vector<Fill> fills_;
    std::optional<std::size_t> launchesBeforeReadbacks_;
    KernelVariant variant_ = KernelVariant::Common;
    bool isOnSharedImage_ = false;
};

} // namespace ocellus::opencl
