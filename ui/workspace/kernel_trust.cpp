#include "ui/workspace/kernel_trust.h"

#include "engine/core/error.h"
#include "engine/ops/user/kernel.h"
#include "engine/sandbox/kernel_text.h"
#include "ui/workspace/qt_support.h"

#include <QCryptographicHash>
#include <QSettings>

namespace ocellus {
namespace {

constexpr const char* approvalsKey = "kernels/approved";

bool isRemembered(const std::string& fingerprint)
{
    return QSettings().value(approvalsKey).toStringList().contains(toQt(fingerprint));
}

void remember(const std::string& fingerprint)
{
    constexpr int mostKept = 1000;
    if (fingerprint.empty() || isRemembered(fingerprint))
        return;
    const QStringList all = QStringList(toQt(fingerprint)) + QSettings().value(approvalsKey).toStringList();
    QSettings().setValue(approvalsKey, all.mid(0, mostKept));
}

} // namespace

std::string KernelTrust::fingerprintOf(const Step& step) const
{
    const auto found = sheets_.find(kernelPathOf(step));
    if (found == sheets_.end() || !found->second.problem().empty())
        return {};
    const KernelSheet& sheet = found->second;
    try {
        const std::string all = (step.settings[kernelIsTrusted] ? "trusted\n" : "guarded\n") +
                                KernelSource({sheet.path(), sheet.savedText()}, step.settings).text();
        return QCryptographicHash::hash(QByteArray::fromStdString(all), QCryptographicHash::Sha256)
            .toHex()
            .toStdString();
    } catch (const Error&) {
        return {};
    }
}

void KernelTrust::review(const Pipeline& pipeline)
{
    std::set<std::string> known;
    std::set<std::string> doubted;
    for (const Step& step : pipeline) {
        const std::string path = kernelPathOf(step);
        if (allowed_.contains(path))
            remember(fingerprintOf(step));
        else if (!path.empty())
            (holdsBack(step) ? doubted : known).insert(path);
    }
    // A file that is known in every step that uses it is the person's own, and may go on changing.
    std::ranges::set_difference(known, doubted, std::inserter(allowed_, allowed_.end()));
}

bool KernelTrust::holdsBack(const Step& step) const
{
    const std::string path = kernelPathOf(step);
    return !path.empty() && !allowed_.contains(path) && !isRemembered(fingerprintOf(step));
}

} // namespace ocellus
