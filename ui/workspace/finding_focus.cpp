#include "ui/workspace/finding_focus.h"

namespace ocellus {

void FindingFocus::hover(std::optional<FindingIndex> finding)
{
    if (std::exchange(hovered_, finding) != finding)
        Q_EMIT hoverChanged();
}

void FindingFocus::select(Selection selection)
{
    if (selection == selection_)
        return;
    selection_ = std::move(selection);
    Q_EMIT selectionChanged();
}

void FindingFocus::toggle(FindingIndex finding)
{
    Selection next = selection_.layer == finding.layer ? selection_ : Selection{finding.layer};
    if (std::erase(next.indices, finding.index) == 0)
        next.indices.push_back(finding.index);
    select(std::move(next));
}

void FindingFocus::clear()
{
    hover(std::nullopt);
    select({selection_.layer});
}

Findings FindingFocus::litAmong(const Findings& findings) const
{
    Findings lit;
    findings.forEachList([&]<typename Finding>(const std::vector<Finding>& list) {
        std::vector<Finding>& chosen = (lit.*Schema<Finding>::list).emplace();
        const auto add = [&](Layer layer, int index) {
            if (layer == layerOf<Finding> && index < std::ssize(list))
                chosen.push_back(list[index]);
        };
        if (hovered_)
            add(hovered_->layer, hovered_->index);
        for (const int index : selection_.indices)
            add(selection_.layer, index);
    });
    return lit;
}

} // namespace ocellus
