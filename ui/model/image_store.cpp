#include "ui/model/image_store.h"

#include "engine/io/image_writer.h"
#include "engine/platform/user_folders.h"

#include <QCryptographicHash>

#include <filesystem>

namespace ocellus::model {
namespace {

std::string storeImage(const Image& image, std::string_view folder, std::string_view prefix, std::string_view extension)
{
    std::error_code ignored;
    std::filesystem::create_directories(platform::dataFolder(folder), ignored);
    const QByteArrayView bytes(image.bytes().data(), std::ssize(image.bytes()));
    const std::string digest = QCryptographicHash::hash(bytes, QCryptographicHash::Sha1).toHex().toStdString();
    std::string path = fmt::format("{}/{}{}x{}-{:.12}{}", platform::dataFolder(folder), prefix, image.shape().width,
                                   image.shape().height, digest, extension);
    const std::unique_ptr<io::Writer> writer = io::openImageWriter(path, io::ImagePurpose::Analysis, {});
    writer->write({.image = image});
    writer->close()->commit();
    return path;
}

} // namespace

std::string storeReferenceImage(const Image& image)
{
    return storeImage(image, "references", "", ".tif");
}

std::string storePastedImage(const QImage& image)
{
    // Grey stays one channel, and 16 bits stay 16.
    const bool is16Bit = image.depth() > 32 || image.format() == QImage::Format_Grayscale16;
    const QImage wide = image.convertToFormat(QImage::Format_RGBA64);
    Image samples(checkedShape(image.width(), image.height(), image.allGray() ? 1 : 3),
                  is16Bit ? SampleType::UInt16 : SampleType::UInt8);
    withSampleType(samples.type(), [&]<typename Sample>(Sample) {
        auto next = samples.samples<Sample>().begin();
        for (const QRgba64 pixel :
             std::span(reinterpret_cast<const QRgba64*>(wide.constBits()), samples.shape().pixels())) {
            const std::array rgb{pixel.red(), pixel.green(), pixel.blue()};
            for (int channel = 0; channel < samples.shape().channels; ++channel)
                *next++ = static_cast<Sample>(is16Bit ? rgb.at(channel) : rgb.at(channel) >> 8U);
        }
    });
    return storeImage(samples, "pasted", "pasted-", ".png");
}

} // namespace ocellus::model
