#include "engine/io/image_writer.h"
#include "tests/support/images.h"
#include "tests/support/suite.h"
#include "tests/support/temp_dir.h"

namespace ocellus::test {
namespace {

/// Writes each row of values as a PNG of one run, as results of `source`.
struct PngRun {
    QList<QList<float>> read;
    QStringList warnings;

    PngRun(const Image& source, const QList<QList<float>>& frames)
    {
        const TempDir tempDir;
        std::vector<std::unique_ptr<platform::StagedFile>> files;
        {
            const io::ImageWriterOptions options{
                .onWarning = [this](const std::string& text) { warnings << text.c_str(); }};
            for (const QList<float>& values : frames) {
                const auto writer = io::openImageWriter(tempDir.path(QString("%1.png").arg(files.size())),
                                                        io::ImagePurpose::Analysis, options);
                writer->write({.frame = {source},
                               .image = generateImage({static_cast<int>(values.size()), 1}, SampleType::Float32,
                                                      [&](int x, int, int) { return values[x]; })});
                files.push_back(writer->close());
            }
            std::ranges::for_each(files, &platform::StagedFile::commit);
        }
        // A leftover temporary file would be among the names, and fail the comparison.
        for (const QString& name : tempDir.names()) {
            const Image image = tempDir.readImage(name).as(SampleType::Float32);
            read.emplace_back(image.samples<float>().begin(), image.samples<float>().end());
        }
    }
};

class PngOutputTest : public QObject {
    Q_OBJECT

    using Rows = QList<QList<float>>;

    Image bytes_ = randomImage({8, 8}, SampleType::UInt8);
    Image floats_ = randomImage({8, 8}, SampleType::Float32);

private Q_SLOTS:
    void valuesFrom0To1AreScaled()
    {
        const PngRun run(floats_, {{0, 0.2F, 1, NAN}});
        QCOMPARE(run.read, Rows({{0, 13107, 65535, 0}}));
        QCOMPARE(run.warnings, QStringList());
        QCOMPARE(PngRun(bytes_, {{0.2F, 0.4F}}).read, Rows({{51, 102}}));
    }

    void overshootIsClippedWithAWarning()
    {
        const PngRun run(bytes_, {{-0.1F, 0.2F, 1.1F, INFINITY}});
        QCOMPARE(run.read, Rows({{0, 51, 255, 255}}));
        VERIFY_CONTAINS(run.warnings.join(""), "clipped");
    }

    void countsMasksAndDarkFramesKeepTheirValues()
    {
        QCOMPARE(PngRun(floats_, {{0.2F, 700.4F, NAN}}).read, Rows({{0, 700, 0}}));
        QCOMPARE(PngRun(bytes_, {{0, 1}}).read, Rows({{0, 1}}));
        QCOMPARE(PngRun(rescaled(bytes_, 1.0 / 255, 0, SampleType::UInt8), {{0.2F, 0.9F}}).read, Rows({{0, 1}}));
    }

    void allFilesOfARunHaveOneScale()
    {
        QCOMPARE(PngRun(bytes_, {{0, 1}, {0.2F, 0.8F}, {1, 0}}).read, Rows({{0, 255}, {51, 204}, {255, 0}}));
        QCOMPARE(PngRun(bytes_, {{0, 1}, {0.2F, 0.8F}, {3, 90}, {0.2F, 0.8F}}).read,
                 Rows({{0, 1}, {0, 1}, {3, 90}, {0, 1}}));
    }
};

OCELLUS_SUITE(png_output, PngOutputTest);

} // namespace
} // namespace ocellus::test

#include "png_output_test.moc"
