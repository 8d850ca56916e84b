#include "ui/workspace/kept_pictures.h"

#include "engine/io/picture_writer.h"

#include <QCryptographicHash>

#include <filesystem>

namespace ocellus {
namespace {

std::string keep(const Image& picture, std::string_view folder, std::string_view prefix, std::string_view ending)
{
    std::error_code ignored;
    std::filesystem::create_directories(dataFolder(folder), ignored);
    const QByteArrayView bytes(picture.bytes().data(), std::ssize(picture.bytes()));
    const std::string digest = QCryptographicHash::hash(bytes, QCryptographicHash::Sha1).toHex().toStdString();
    std::string path = fmt::format("{}/{}{}x{}-{:.12}{}", dataFolder(folder), prefix, picture.shape().width,
                                   picture.shape().height, digest, ending);
    const std::unique_ptr<Writer> writer = openPictureWriter(path, PictureUse::Measured, {});
    writer->write({.picture = picture});
    writer->close()->commit();
    return path;
}

} // namespace

std::string keepReference(const Image& picture)
{
    return keep(picture, "references", "", ".tif");
}

std::string keepPasted(const QImage& picture)
{
    // Grey stays one channel, and 16 bits stay 16.
    const bool isDeep = picture.depth() > 32 || picture.format() == QImage::Format_Grayscale16;
    const QImage wide = picture.convertToFormat(QImage::Format_RGBA64);
    Image samples(checkedShape(picture.width(), picture.height(), picture.allGray() ? 1 : 3),
                  isDeep ? SampleType::UInt16 : SampleType::UInt8);
    withSampleType(samples.type(), [&]<typename Sample>(Sample) {
        auto next = samples.samples<Sample>().begin();
        for (const QRgba64 pixel :
             std::span(reinterpret_cast<const QRgba64*>(wide.constBits()), samples.shape().pixels())) {
            const std::array rgb{pixel.red(), pixel.green(), pixel.blue()};
            for (int channel = 0; channel < samples.shape().channels; ++channel)
                *next++ = static_cast<Sample>(isDeep ? rgb.at(channel) : rgb.at(channel) >> 8U);
        }
    });
    return keep(samples, "pasted", "pasted-", ".png");
}

} // namespace ocellus
