#pragma once

#include "engine/data/image.h"

#include <string>
#include <vector>

// The benchmarks' inputs. Each is made only when its case is run.

namespace ocellus::bench {

using ImageMaker = std::function<Image()>;

constexpr Shape fullHd{1920, 1080};
constexpr Size maskSize{4096, 4096};
constexpr int descriptorsPerSet = 10'000;

/// 4096² floats from 0 to 1.
Image noise();

/// Likewise, over the whole range of an integer type, and in 8-bit RGB.
ImageMaker noiseIn(SampleType type);
ImageMaker colourNoise();

/// Blurred noise, of which the brightest 30% are set. At 4096 px and a sigma of 6 it has about 7,000 regions.
ImageMaker blobs(Size size, double sigma);

/// One object that winds through the whole image, the worst case for labelling by propagation.
Image spiral();

/// The most runs that an image can have.
Image checkerboard();

Image firstFrameOf(const std::string& path);
ImageMaker tiled(const ImageMaker& image, int columns, int rowCount);
ImageMaker discs(int count, float minRadius, float maxRadius);
Image fibres();

/// The scene cut into `count` by `count` tiles that overlap by a tenth.
std::vector<Image> tilesOf(const Image& scene, int count);

/// Two sets of descriptors, one to a row.
Image unitDescriptors();

} // namespace ocellus::bench
