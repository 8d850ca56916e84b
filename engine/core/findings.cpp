#include "engine/core/findings.h"

namespace ocellus {
namespace {

template <typename Finding>
void appendList(std::optional<std::vector<Finding>>& list, const std::optional<std::vector<Finding>>& more)
{
    if (!more)
        return;
    if (list)
        list->insert(list->end(), more->begin(), more->end());
    else
        list = more;
}

} // namespace

void Findings::append(const Findings& other)
{
    // Descriptors are told apart by their place in the list, so either every keypoint has one or none has.
    if (other.keypoints && !keypoints)
        descriptors = other.descriptors;
    else if (other.keypoints && descriptors.length != other.descriptors.length)
        descriptors = {};
    else
        descriptors.values.insert(descriptors.values.end(), other.descriptors.values.begin(),
                                  other.descriptors.values.end());

    appendList(circles, other.circles);
    appendList(lines, other.lines);
    appendList(segments, other.segments);
    appendList(keypoints, other.keypoints);
}

} // namespace ocellus
