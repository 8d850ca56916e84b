#pragma once

#include "engine/batch/batch.h"
#include "engine/batch/table_export_context.h"
#include "engine/io/image_writer.h"

namespace ocellus::io {
class TraceWriter;
}

namespace ocellus::batch {

/// Within a pipeline, pixels that `align` or `stitch` leaves uncovered are NaN. Outputs get 0, which every format and
/// program supports.
FrameResult withMissingAsZero(FrameResult result, const Pipeline& pipeline);

/// The writers for all of a batch's per-frame outputs.
class BatchFiles {
public:
    struct EncodedImage {
        FrameResult result;
        std::optional<io::EncodedFrame> encoded;
    };

    /// One frame's images, ready to be written.
    struct Images {
        EncodedImage pixels, annotated;
        FrameResult overlay;
    };

    BatchFiles(const Batch& batch, std::span<const opencl::DeviceInfo> devices, const BatchObserver& observer,
               PlannedFiles files);

    /// Draws and encodes. `shown` is the result with the objects of its volume that cross its slice. A video gets
    /// `sourceTime`, even if measurements use another frame rate. Thread-safe.
    Images encode(const FrameResult& result, const FrameResult& shown, double sourceTime) const;

    /// Frames must come in order.
    void write(const FrameResult& result, const Images& images);

    void commit(io::TraceWriter* trace);

private:
    void forEach(void (io::OutputSeries::*act)());
    io::OutputSeries::Open imageWriters(io::ImagePurpose use) const;
    io::OutputSeries::Open svgWriters(SvgBackground background) const;
    std::unique_ptr<io::Writer> openReport(const io::PlannedFile& file) const;

    const Batch& batch_;
    std::span<const opencl::DeviceInfo> devices_;
    const BatchObserver& observer_;
    TableExportContext tableContext_;
    std::optional<io::ImageFormat> pixelFormat_, annotatedFormat_; ///< None for no output, and for SVG
    io::OutputSeries pixels_, annotated_, overlay_;
    std::vector<io::OutputSeries> others_;
    std::unique_ptr<io::Writer> part_;
    Allocator allocate_ = pooledAllocator();
};

TableExportContext tableContextOf(const Batch& batch, std::span<const opencl::DeviceInfo> devices);

} // namespace ocellus::batch
