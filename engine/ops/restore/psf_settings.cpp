#include "engine/ops/restore/psf_settings.h"

#include "engine/base/error.h"

#include <cmath>

namespace ocellus::ops {
namespace {

enum class Blur { Auto, File, Beads, Widefield, Confocal, Gaussian, Disc, Motion };
constexpr std::array<std::string_view, 8> blurNames{"auto",     "file",     "beads", "widefield",
                                                    "confocal", "gaussian", "disc",  "motion"};
constexpr ChoiceParameter<Blur> blurSetting{.name = "blur",
                                            .label = "Blur",
                                            .options = blurNames,
                                            .defaultValue = Blur::Auto,
                                            .help = "What blurred the image. Auto takes the psf file if there is one, "
                                                    "else the optics if they are known, else a Gaussian."};
constexpr ImageFileParameter psfFile{
    .name = "psf",
    .label = "PSF image",
    .help = "An image or a stack of the point spread function, centred; or, with blur=beads, of beads to average",
    .readsStack = true};

template <Blur... Kinds>
bool isBlur(const Settings& settings)
{
    const Blur chosen = settings[blurSetting];
    return ((chosen == Kinds) || ...) && (chosen != Blur::Auto || !settings.has(psfFile.name));
}

constexpr RelevanceTest mayBeOptical = isBlur<Blur::Auto, Blur::Widefield, Blur::Confocal>;
constexpr AutoParameter apertureSetting{.name = "aperture",
                                        .label = "Numerical aperture",
                                        .range = {0.01, 1.7},
                                        .initialValue = 0.75,
                                        .help = "Of the objective; from the file when automatic",
                                        .relevant = mayBeOptical};
constexpr AutoParameter wavelengthSetting{.name = "wavelength",
                                          .label = "Wavelength",
                                          .range = {200, 2000},
                                          .initialValue = 520,
                                          .unit = "nm",
                                          .help = "Of the emission; when automatic each channel's own, from the file",
                                          .relevant = mayBeOptical};
constexpr AutoParameter indexSetting{
    .name = "refractive-index",
    .label = "Refractive index",
    .range = {1, 2},
    .initialValue = 1.518,
    .help = "Of the immersion medium; when automatic from the file, or else air, water or oil as the aperture requires",
    .relevant = mayBeOptical};
constexpr AutoParameter sliceSpacingSetting{.name = "slice-spacing",
                                            .label = "Slice spacing",
                                            .range = {0.001, 1000},
                                            .initialValue = 0.2,
                                            .unit = "µm",
                                            .help = "In a volume, for the optics; from the file when automatic",
                                            .relevant = isBlur<Blur::Widefield, Blur::Confocal>};
constexpr RealParameter sigmaSetting{.name = "sigma",
                                     .label = "Sigma",
                                     .range = {0.3, 30},
                                     .defaultValue = 1.5,
                                     .unit = "px",
                                     .help = "Width of a Gaussian blur",
                                     .relevant = isBlur<Blur::Auto, Blur::Gaussian>};
constexpr AutoParameter sigmaZSetting{.name = "sigma-z",
                                      .label = "Sigma Z",
                                      .range = {0.1, 30},
                                      .initialValue = 2,
                                      .unit = "slices",
                                      .help = "In a volume; when automatic, sigma converted to slices",
                                      .relevant = isBlur<Blur::Auto, Blur::Gaussian>};
constexpr RealParameter radiusSetting{.name = "radius",
                                      .label = "Radius",
                                      .range = {0.5, 120},
                                      .defaultValue = 3,
                                      .unit = "px",
                                      .help = "Of the disc of a lens that is out of focus",
                                      .relevant = isBlur<Blur::Disc>};
constexpr RealParameter lengthSetting{.name = "length",
                                      .label = "Length",
                                      .range = {1, 240},
                                      .defaultValue = 9,
                                      .unit = "px",
                                      .help = "Of a motion",
                                      .relevant = isBlur<Blur::Motion>};
constexpr RealParameter angleSetting{.name = "angle",
                                     .label = "Angle",
                                     .range = {-180, 180},
                                     .defaultValue = 0,
                                     .unit = "°",
                                     .help = "Of a motion, clockwise from horizontal",
                                     .relevant = isBlur<Blur::Motion>};

Optics opticsOf(const Settings& settings, int channel)
{
    const std::vector<Optics>& stated = settings.scene.optics;
    const Optics own = channel < std::ssize(stated) ? stated[channel] : Optics();
    const auto givenOr = [&](const AutoParameter& setting, std::optional<double> other) {
        return settings[setting] ? settings[setting] : other;
    };
    return {givenOr(apertureSetting, own.aperture), givenOr(wavelengthSetting, own.wavelength),
            givenOr(indexSetting, own.refractiveIndex), own.isConfocal};
}

Blur blurOf(const Settings& settings, const Optics& optics, int slices)
{
    if (settings[blurSetting] != Blur::Auto)
        return settings[blurSetting];
    if (settings[psfFile])
        return Blur::File;
    const std::optional<PixelSize>& size = settings.scene.pixelSize;
    const bool isStated = optics.aperture && optics.wavelength && size && (slices == 1 || size->z) &&
                          !settings.has(sigmaSetting.name) && !settings.has(sigmaZSetting.name);
    if (!isStated && !settings[apertureSetting] && !settings[wavelengthSetting])
        return Blur::Gaussian;
    return optics.isConfocal ? Blur::Confocal : Blur::Widefield;
}

Psf psfFromFile(const Settings& settings, int channel, int channels, int slices)
{
    const LoadedImage* file = settings[psfFile];
    if (!file)
        throw Error(ErrorKind::Usage, "blur={} needs an image: give psf=FILE",
                    blurNames.at(static_cast<std::size_t>(settings[blurSetting])));
    try {
        const int own = file->image.shape().channels;
        if (own != channels && own != 1 && own != 3)
            throw Error(ErrorKind::Usage, "it has {} channels, and the image has {}", own, channels);
        Psf psf = Psf::of(file->slices.empty() ? std::span(&file->image, 1) : file->slices,
                          own == channels ? std::optional(channel) : std::nullopt);
        if (settings[blurSetting] == Blur::Beads)
            psf = averageOfBeads(psf);
        if (slices == 1)
            psf = psf.focalPlane();
        const std::optional<PixelSize>& from = file->pixelSize;
        if (const std::optional<PixelSize>& to = settings.scene.pixelSize; from && to)
            psf = psf.resampled(
                {to->x / from->x, to->y / from->y, to->z && from->z && psf.size.depth > 1 ? *to->z / *from->z : 1});
        return psf.normalised();
    } catch (const Error& error) {
        throw error.withContext(fmt::format("psf: \"{}\"", file->path));
    }
}

Psf psfFromOptics(const Settings& settings, const Optics& optics, bool isConfocal, int slices,
                  std::vector<AutomaticValue>& automatic)
{
    if (!optics.aperture || !optics.wavelength)
        throw Error(ErrorKind::Usage, "the file does not state its {0}, so give {0}=",
                    optics.aperture ? wavelengthSetting.name : apertureSetting.name);
    const std::optional<PixelSize>& size = settings.scene.pixelSize;
    if (!size)
        throw Error(ErrorKind::Usage, "optics need a pixel size, and the image has none. Give --pixel-size.");
    if (slices > 1 && !size->z && !settings.has(sliceSpacingSetting.name))
        throw Error(ErrorKind::Usage,
                    "the file does not state the distance between its slices, so give {}=", sliceSpacingSetting.name);

    constexpr double maxInAir = 0.95;
    constexpr double maxInWater = 1.2;
    constexpr double water = 1.333;
    constexpr double oil = 1.518;
    const double inLiquid = *optics.aperture <= maxInWater ? water : oil;
    const double index = optics.refractiveIndex.value_or(*optics.aperture <= maxInAir ? 1 : inLiquid);
    if (*optics.aperture >= index)
        throw Error(ErrorKind::Usage, "the aperture, {}, must be below the refractive index, {}", *optics.aperture,
                    index);
    for (const auto& [setting, value] : {std::pair(&apertureSetting, *optics.aperture),
                                         {&wavelengthSetting, *optics.wavelength},
                                         {&indexSetting, index}}) {
        if (!settings[*setting])
            automatic.push_back({setting->name, value});
    }
    const PixelSize voxel{size->x, size->y, settings[sliceSpacingSetting] ? settings[sliceSpacingSetting] : size->z};
    return opticalPsf({*optics.aperture, index, *optics.wavelength / 1000, isConfocal}, voxel, slices);
}

Psf gaussianOf(const Settings& settings, int slices, std::vector<AutomaticValue>& automatic)
{
    if (slices == 1)
        return gaussianPsf(settings[sigmaSetting], 0);
    const double spacing = settings.scene.pixelSize ? settings.scene.pixelSize->sliceSpacing() : 1;
    const double sigmaZ =
        settings[sigmaZSetting].value_or(std::min(settings[sigmaSetting] / spacing, sigmaZSetting.range.max));
    if (!settings[sigmaZSetting])
        automatic.push_back({sigmaZSetting.name, sigmaZ});
    return gaussianPsf(settings[sigmaSetting], sigmaZ);
}

} // namespace

std::vector<Setting> psfSettings()
{
    return {blurSetting,     psfFile,           sigmaSetting, sigmaZSetting,
            apertureSetting, wavelengthSetting, indexSetting, sliceSpacingSetting,
            radiusSetting,   lengthSetting,     angleSetting};
}

ChosenPsfs psfsFor(const Settings& settings, int channels, int slices)
{
    ChosenPsfs chosen;
    for (int channel = 0; channel < channels; ++channel) {
        const Optics optics = opticsOf(settings, channel);
        const Blur blur = blurOf(settings, optics, slices);
        if (settings[blurSetting] == Blur::Auto)
            chosen.automatic.push_back(
                {.setting = blurSetting.name, .option = blurNames.at(static_cast<std::size_t>(blur))});
        Psf psf;
        if (blur == Blur::File || blur == Blur::Beads)
            psf = psfFromFile(settings, channel, channels, slices);
        else if (blur == Blur::Widefield || blur == Blur::Confocal)
            psf = psfFromOptics(settings, optics, blur == Blur::Confocal, slices, chosen.automatic);
        else if (blur == Blur::Gaussian)
            psf = gaussianOf(settings, slices, chosen.automatic);
        else
            psf = blur == Blur::Disc ? discPsf(settings[radiusSetting])
                                     : motionPsf(settings[lengthSetting], settings[angleSetting]);
        chosen.psfs.push_back(psf.normalised());
    }
    return chosen;
}

} // namespace ocellus::ops
