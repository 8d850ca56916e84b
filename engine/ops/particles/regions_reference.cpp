#include "engine/ops/particles/particles_reference.h"
#include "kernels/particles/particle_constants.h"

#include <opencv2/core.hpp>

#include <cfloat>
#include <numeric>

namespace ocellus::ops::particles::reference {
namespace {

/// Each pixel of the mask gets 1 plus the index of the peak that it reaches by steepest ascent.
Labels peaksOf(const Binary& mask, const Plane& distances, Spacing spacing)
{
    const std::vector<Voxel> offsets = neighboursIn(mask.size);
    const auto uphill = Voxels<Voxel>::generate(mask.size, [&](Voxel at) {
        Voxel best = at;
        double steepest = 0;
        for (const Voxel offset : offsets) {
            const Voxel next = at + offset;
            if (!mask[at] || !mask.contains(next) || !mask[next])
                continue;
            const double run =
                std::hypot(1.0 * offset.x * spacing.x, 1.0 * offset.y * spacing.y, 1.0 * offset.z * spacing.z);
            const bool isEarlierAndLevel = distances[next] == distances[at] && mask.indexOf(next) < mask.indexOf(at);
            if (const double slope = isEarlierAndLevel ? FLT_MIN : (distances[next] - distances[at]) / run;
                slope > steepest)
                std::tie(best, steepest) = std::pair(next, slope);
        }
        return best;
    });
    return Labels::generate(mask.size, [&](Voxel at) {
        while (uphill[at] != at)
            at = uphill[at];
        return mask[at] ? mask.indexOf(at) + 1 : 0;
    });
}

/// Renumbers the labels from 1 in reading order, and returns their count.
std::uint32_t renumber(Labels& labels)
{
    std::vector<std::uint32_t> numbers(std::ranges::max(labels.values) + 1);
    std::uint32_t count = 0;
    for (std::uint32_t& label : labels.values) {
        if (label > 0 && numbers[label] == 0)
            numbers[label] = ++count;
        label = numbers[label];
    }
    return count;
}

/// The sums over a region's pixels. Heights and gradients are relative to the typical ones.
struct Totals {
    double size = 0, heights = 0, gradients = 0, rimGradients = 0, rimSize = 0, radius = 0;
    cv::Vec3d positions;
    cv::Matx33d products;
    bool isOnBorder = false;

    double meanHeight() const { return heights / size; }
};

double irregularityOf(std::initializer_list<const Totals*> parts, bool isVolume)
{
    Totals all;
    for (const Totals* part : parts) {
        all.size += part->size;
        all.positions += part->positions;
        all.products += part->products;
    }
    const cv::Vec3d centre = all.positions / all.size;
    const cv::Matx33d covariance =
        all.products * (1 / all.size) - centre * centre.t() + cv::Matx33d::eye() * (1.0 / 12);
    const double ratio = (isVolume ? ellipsoidToMoments : ellipseToMoments) *
                         std::sqrt(std::max(cv::determinant(covariance), 0.0)) / all.size;
    return std::log(std::max(ratio, 1.0)) / (isVolume ? 2 : 1);
}

/// A mask's regions while they are being merged.
class Regions {
public:
    Regions(const Binary& mask, Spacing spacing, const Shading& shading, bool splits)
        : mask_(mask), spacing_(spacing), shading_(shading), isVolume_(mask.size.depth > 1),
          distances_(blurred(distancesOf(mask, spacing, longestDistanceIn(mask.size)), spacing, distanceSigma)),
          labels_(splits ? peaksOf(mask, distances_, spacing) : componentsOf(mask))
    {
        measure();
        cv::Vec2d sums;
        for (const Totals& region : std::span(totals_).subspan(1))
            sums += region.size * cv::Vec2d(std::log(region.radius), 1);
        typicalRadius_ = std::exp(sums[0] / sums[1]);
        typicalSize_ = sizeOfRound(typicalRadius_);
    }

    void mergeOnce()
    {
        const std::vector<Contact> contacts = findContacts();
        std::vector<Contact> passes(totals_.size());
        for (const Contact& contact : contacts) {
            for (Contact* pass : {&passes[contact.a], &passes[contact.b]})
                *pass = {.distance = std::max(pass->distance, contact.distance),
                         .height = std::max(pass->height, contact.height)};
        }
        std::vector<std::uint32_t> parents(totals_.size());
        std::iota(parents.begin(), parents.end(), 0);
        const auto rootOf = [&](std::uint32_t label) {
            while (parents[label] != label)
                label = parents[label] = parents[parents[label]];
            return label;
        };
        for (const Contact& contact : contacts) {
            if (areOne(contact, passes[contact.a], passes[contact.b]))
                parents[rootOf(contact.a)] = rootOf(contact.b);
        }
        labels_ = labels_.map(rootOf);
        measure();
    }

    Labels kept(RegionRules rules) const
    {
        std::vector<std::uint32_t> numbers(totals_.size());
        for (std::uint32_t label = 1, count = 0; label < totals_.size(); ++label) {
            if (totals_[label].size >= rules.minArea &&
                (rules.check == RegionCheck::OnlyArea || isReal(totals_[label], rules.check)))
                numbers[label] = ++count;
        }
        return labels_.map([&](std::uint32_t label) { return numbers[label]; });
    }

private:
    double sizeOfRound(double radius) const
    {
        return std::numbers::pi * radius * radius * (isVolume_ ? 4 * radius / 3 / spacing_.z : 1);
    }

    float heightAt(Voxel at) const { return std::max(shading_.heights[at] / shading_.levels.level, minHeightToLevel); }

    void measure()
    {
        totals_.assign(renumber(labels_) + 1, {});
        const std::vector<Voxel> axes = axesOf(mask_.size);
        mask_.forEach([&](Voxel at) {
            if (!mask_[at])
                return;
            const double gradient = gradientAt(shading_.heights, at, spacing_) / shading_.levels.gradient;
            const bool isOnRim = std::ranges::any_of(
                axes, [&](Voxel axis) { return !mask_.nearest(at + axis) || !mask_.nearest(at - axis); });
            const cv::Vec3d position(at.x, at.y, at.z);
            Totals& own = totals_[labels_[at]];
            own.size += 1;
            own.heights += heightAt(at);
            own.gradients += gradient;
            own.rimGradients += isOnRim ? gradient : 0;
            own.rimSize += isOnRim ? 1 : 0;
            own.radius = std::max<double>(own.radius, distances_[at]);
            own.positions += position;
            own.products += position * position.t();
            own.isOnBorder |= !mask_.contains(at - Voxel(1, 1, 0)) || !mask_.contains(at + Voxel(1, 1, 0));
        });
    }

    std::vector<Contact> findContacts() const
    {
        std::vector<Contact> contacts;
        for (const Voxel axis : axesOf(mask_.size)) {
            mask_.forEach([&](Voxel at) {
                if (const Voxel next = mask_.clamped(at + axis);
                    mask_[at] && mask_[next] && labels_[at] != labels_[next])
                    contacts.push_back({labels_[at], labels_[next], std::min(distances_[at], distances_[next]),
                                        std::min(heightAt(at), heightAt(next))});
            });
        }
        return contacts;
    }

    bool areOne(const Contact& contact, const Contact& passOfA, const Contact& passOfB) const
    {
        const Totals& a = totals_[contact.a];
        const Totals& b = totals_[contact.b];
        const double height = std::min(a.meanHeight(), b.meanHeight());
        if (contact.distance + 0.5 > levelRidge * (std::max(a.radius, b.radius) + 0.5) &&
            contact.height > levelRidgeHeight * height)
            return true;
        if (contact.distance < passOfA.distance && contact.distance < passOfB.distance)
            return false;
        const double neck = (contact.distance + 0.5) / (std::min(a.radius, b.radius) + 0.5);
        const double dip = std::min(passOfA.height, passOfB.height) / height;
        const double apart =
            std::lerp(irregularityOf({&a}, isVolume_), irregularityOf({&b}, isVolume_), b.size / (a.size + b.size));
        const double evidence = neckWeight * std::log(neck) + dipWeight * std::min<double>(std::log(dip), maxLogDip) -
                                sizeWeight * std::min<double>(std::log((a.size + b.size) / typicalSize_), maxLogSize) -
                                jointShapeWeight * std::log(irregularityOf({&a, &b}, isVolume_) + minIrregularity) +
                                partShapeWeight * std::log(apart + minIrregularity);
        return (neck > levelRidge && dip > brightCrossing) || mergeBias + evidence > 0;
    }

    bool isReal(const Totals& region, RegionCheck check) const
    {
        if (check == RegionCheck::AreaEdgesAndSize && region.radius < debrisToTypicalRadius * typicalRadius_ &&
            region.size > debrisElongation * sizeOfRound(region.radius + 0.5))
            return false;
        const double rim = region.rimGradients / std::max(region.rimSize, 1.0);
        const double rimToNoise = rim * shading_.levels.gradient / shading_.levels.noise;
        const double speck = check == RegionCheck::AreaEdgesAndSize ? std::min<double>(typicalSize_, largestSpeck) : 0;
        const auto logAboveOne = [](double ratio) { return std::log(std::max(ratio, 1.0)); };
        const double evidence = rimShareWeight * std::log(rim * region.size / region.gradients) +
                                rimNoiseWeight * std::min<double>(std::log(rimToNoise), maxLogRimToNoise) -
                                faintShapeWeight * logAboveOne(1 / region.meanHeight()) *
                                    std::min<double>(irregularityOf({&region}, isVolume_), maxIrregularity) -
                                speckWeight * logAboveOne(speck / region.size) -
                                (region.isOnBorder ? sliverWeight * logAboveOne(typicalRadius_ / region.radius) : 0);
        return rimToNoise > minRimToNoise && realBias + evidence > 0;
    }

    const Binary& mask_;
    Spacing spacing_;
    const Shading& shading_;
    bool isVolume_;
    Plane distances_; ///< Smoothed
    Labels labels_;
    std::vector<Totals> totals_; ///< By label
    double typicalRadius_ = 0, typicalSize_ = 0;
};

} // namespace

Labels regionsOf(const Binary& mask, Spacing spacing, const Shading& shading, RegionRules rules)
{
    Regions regions(mask, spacing, shading, rules.splits);
    for (int round = 0; rules.splits && round < MergeRounds; ++round)
        regions.mergeOnce();
    return regions.kept(rules);
}

} // namespace ocellus::ops::particles::reference
